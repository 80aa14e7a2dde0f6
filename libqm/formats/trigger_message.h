#pragma once

#include <optional>
#include <string>
#include <string_view>

// What tells a trigger monitor which program to start (IBM's MQTM), and what the program is given (MQTMC2).

namespace qm {

inline constexpr std::string_view trigger_format = "MQTRIG";

struct TriggerMessage {
    std::string queue;
    std::string process;
    /// The queue's TRIGDATA.
    std::string data;
    /// The process's APPLTYPE, APPLICID, ENVRDATA and USERDATA.
    std::int32_t application_type = 0;
    std::string application;
    std::string environment;
    std::string user_data;
    /// Only in an MQTMC2.
    std::string manager;

    [[nodiscard]] std::string to_mqtm() const;
    /// 732 characters.
    [[nodiscard]] std::string to_mqtmc2() const;
    /// Nothing if the bytes are not such a structure.
    static std::optional<TriggerMessage> from_mqtm(std::string_view bytes);
    static std::optional<TriggerMessage> from_mqtmc2(std::string_view text);
};

}  // namespace qm

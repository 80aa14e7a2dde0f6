#pragma once

#include <string_view>

#include "libqm/base/error.h"
#include "libqm/pcf/parameter.h"

// A PCF message as bytes: an MQCFH, and a structure for each parameter.

namespace qm::pcf {

/// The most parameters in a message, and the most items in a list.
inline constexpr std::int32_t max_items = 4096;

struct Message {
    enum class Type : std::int32_t { command = 1, response = 2, extended_command = 16 };

    Type type = Type::command;
    std::int32_t version = 1;
    /// MQCMD_
    std::int32_t command = 0;
    std::int32_t sequence = 1;
    bool is_last = true;
    /// MQCC_
    std::int32_t completion = 0;
    Reason reason = Reason::none;
    std::vector<Parameter> parameters;

    /// Null if it is not there.
    [[nodiscard]] const Parameter* find(std::int32_t id) const;

    bool operator==(const Message&) const = default;
};

/// Why a command is refused.
class Rejection : public Error {
public:
    Rejection(std::int32_t reason, const std::string& what, std::int32_t parameter = 0, std::string cure = {})
        : Error(Reason{reason}, what, std::move(cure)), parameter_(parameter) {}

    /// The id of the parameter at fault, or 0.
    [[nodiscard]] std::int32_t parameter() const { return parameter_; }

private:
    std::int32_t parameter_;
};

/// The reasons that IBM MQ has for each type of structure.
struct StructureReasons {
    Parameter::Type type;
    std::int32_t bad_length;
    std::int32_t bad_id;
    std::int32_t duplicate;
    /// For a string's length, or the count of a list of integers.
    std::int32_t bad_size;
    std::int32_t bad_test;
};

/// Throws Rejection for a type that is none of `Parameter::Type`.
const StructureReasons& reasons_for(Parameter::Type type);

/// Reads either byte order, and converts to UTF-8 each string that names its character set. Throws Rejection,
/// and `message` then holds what came before the fault.
void decode(std::string_view bytes, Message& message);
/// In this machine's byte order. The strings of a list are padded to the longest.
std::string encode(const Message& message);

}  // namespace qm::pcf

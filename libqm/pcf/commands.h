#pragma once

#include <array>

#include "libqm/pcf/selectors.h"

// Which MQSC command each PCF command stands for.

namespace qm::pcf {

/// What several commands are about.
struct Target {
    /// In MQSC.
    std::string_view keyword;
    /// The parameter that holds its name, or 0 for the manager.
    std::int32_t name = 0;
    /// The parameter that lists the fields wanted.
    std::int32_t wanted = 0;
    /// The reason for one that does not exist.
    std::int32_t unknown = 0;
    /// Its fields, of which the first that fits is meant. The rest are null.
    std::array<const Selectors*, 3> tables{};

    /// By id or by name. Null if there is none.
    [[nodiscard]] const Selector* find(auto key) const {
        for (const Selectors* table : tables)
            if (const Selector* found = table == nullptr ? nullptr : find_selector(*table, key)) return found;
        return nullptr;
    }
};

struct Command {
    std::int32_t id;
    std::string_view verb;
    const Target* target;
    /// For a copy, the parameters that name the pattern and the new object.
    std::int32_t from = 0;
    std::int32_t to = 0;
    /// For an inquiry of names, the lists in its one reply.
    std::int32_t names = 0;
    std::int32_t types = 0;
};

/// These return null for a command that is not supported.
const Command* find_command(std::int32_t id);
const Command* find_command(std::string_view verb, std::string_view keyword);

/// DISPLAY TPSTATUS TYPE(SUB), whose fields are a subscription's.
extern const Target topic_subscribers;

/// The parameters that are no field of anything, such as REPLACE. The handlers know which commands take them.
extern const Selectors options;

}  // namespace qm::pcf

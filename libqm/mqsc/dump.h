#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/manager/manager.h"

// A manager's configuration as a script. Run on a new manager, it makes the same configuration. It holds no
// times, depths or ids, and its order is fixed, so two dumps differ only where the configurations do.

namespace qm::mqsc {

struct DumpOptions {
    /// The last two are not MQSC, and hold the authority records alone.
    enum class Layout { line_per_attribute, one_line, two_lines, setmqaut, grtmqmaut };

    /// Otherwise only those that a new manager would not supply.
    bool all_attributes = false;
    /// One of `authority_object_types`, or SUB. Empty means all.
    std::string object_type;
    /// A name, perhaps ending in an asterisk.
    std::string name = "*";
    bool objects = true;
    bool subscriptions = true;
    bool channel_rules = true;
    bool authorities = true;
    /// Redirects, routing tasks, reroute templates and CONNAME maps. They have no `object_type`.
    bool own_objects = true;
    Layout layout = Layout::line_per_attribute;
};

/// One command of a dump.
struct Definition {
    std::string verb;
    /// "QLOCAL('ORDERS')", and the parameters that also tell it from others, such as CHLTYPE.
    std::string object;
    std::vector<std::string> keys;
    std::vector<std::string> settings;
    /// "REPLACE" or the like, if it needs one.
    std::string manner;
    /// IBM MQ has no such command.
    bool is_own = false;
};

/// What a dump in one of the MQSC layouts holds.
std::vector<Definition> list_configuration(Manager& manager, const DumpOptions& options);
/// The script, from one consistent view of the manager.
std::string dump_configuration(Manager& manager, const DumpOptions& options);

}  // namespace qm::mqsc

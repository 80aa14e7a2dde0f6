#pragma once

#include <string>
#include <vector>

#include "libqm/manager/manager.h"

// How a manager's configuration differs from what a script would make.

namespace qm {

struct Difference {
    enum class Kind {
        missing,  ///< The script makes it, and the manager lacks it.
        extra,    ///< The manager has it, and the script does not make it.
        changed,
    };

    Kind kind = Kind::changed;
    /// As MQSC names it: QLOCAL('ORDERS').
    std::string object;
    /// For a change: one setting in each, such as PUT(DISABLED). Empty where that side has none.
    std::string actual;
    std::string wanted;
};

/// The name of the enumerator.
std::string_view to_string(Difference::Kind kind);

/// Creates a new manager with the same name in an empty home, for the script to run on. Its CONNAMEs mean
/// what they do in the manager's own home, but lead to no other manager.
void create_model(const Manager& manager, const Home& scratch);

/// Compares all that a dump holds. In the order of a dump, with what is missing last.
std::vector<Difference> differences(Manager& manager, Manager& model);

}  // namespace qm

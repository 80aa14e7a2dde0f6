#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/manager/manager.h"

namespace qm {

struct MqscReport {
    /// What runmqsc would print: each command, and IBM's reply to it.
    std::string output;
    /// How many commands had a syntax error or could not be processed. The others have taken effect.
    std::size_t failed = 0;
    /// Why each of those failed, where there is more to say than its reply.
    std::vector<Error> causes;
    std::vector<std::string> warnings;
};

/// Runs a script of MQSC commands, and then the channels. Throws Error if the manager cannot be used.
MqscReport run_mqsc(Manager& manager, std::string_view script);

}  // namespace qm

#pragma once

#include <optional>

#include "libqm/messages/put.h"
#include "tools/common/command.h"

namespace qm::cli {

/// --delay and --at. It must outlive the parse.
class DelayOptions {
public:
    void add_to(Command& command);
    /// Call it once the options have their lifetime. Throws Error (usage) if messages would expire first.
    void apply_to(PutOptions& options) const;

private:
    std::optional<Duration> delay_;
    std::optional<Time> due_;
};

}  // namespace qm::cli

#pragma once

#include "libqm/messages/put.h"
#include "tools/common/command.h"

namespace qm::cli {

/// The options with which qmput publishes. It must outlive the parse.
class TopicOptions {
public:
    void add_to(Command& command);

    /// What the first argument means. Throws Error (usage).
    [[nodiscard]] Address address(std::string_view argument) const;
    void apply_to(PutOptions& options) const;

private:
    bool topic_ = false, retain_ = false, needs_receiver_ = false;
    std::string manager_;
};

}  // namespace qm::cli

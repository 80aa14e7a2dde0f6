#include "tools/common/forwarding.h"

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"

namespace qm::cli {

void warn_about(const ForwardReport& report) {
    for (const auto& warning : report.warnings()) warn(warning);
}

void NewWarnings::warn_about(const ForwardReport& report) {
    std::vector<std::string> warnings = report.warnings();
    for (const auto& warning : warnings)
        if (std::ranges::find(last_, warning) == last_.end()) warn(warning);
    last_ = std::move(warnings);
}

std::function<bool(const ForwardReport&)> warn_until_interrupted(const ForwardReport& shown) {
    return [warnings = NewWarnings{shown}](const ForwardReport& round) mutable {
        warnings.warn_about(round);
        return !interrupted();
    };
}

void Forwarding::add_to(Command& command) {
    Option& skip =
        command.flag("--no-forward", skipped_, "Leave messages on transmission queues: run no channel");
    command
        .option(
            "--confirm", "TIME", [this](const std::string& text) { patience_ = parse_duration(text); },
            "Succeed only if the next manager accepts the messages within this time, such as 30s")
        .excludes(skip);
}

void Forwarding::apply_to(Manager& manager) const {
    if (skipped_) Connection{manager}.hold();
    if (patience_) Connection{manager}.await_confirmation();
}

void Forwarding::confirm(Manager& manager) const {
    if (patience_) Connection{manager}.confirm(*patience_);
}

}  // namespace qm::cli

#pragma once

#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/queues/selection.h"
#include "tools/common/command.h"

namespace qm::cli {

/// The selection options, which are the same in every command. It must outlive the parse.
class SelectionOptions {
public:
    /// Places shift as messages are taken, so only a command that browses has --range.
    enum class Use { browsing, changing };

    /// Adds the options under a heading of their own.
    void add_to(Command& command, Use use);
    /// Adds --all, which stands in for a selection in a command that changes many messages.
    void add_all_to(Command& command, const char* help);

    /// What the options select. It reads standard input for `--id -`, so call it once. Throws Error (usage).
    [[nodiscard]] Selection selection() const;
    /// As `selection`, but it is a usage error to give neither a selector nor --all.
    [[nodiscard]] Selection explicit_selection() const;
    [[nodiscard]] bool all() const { return all_; }

private:
    std::vector<std::string> ids_, contains_, match_, properties_, where_;
    std::string correl_id_, older_than_, newer_than_, reason_, destination_, range_, limit_;
    bool all_ = false;
};

/// The usage error for giving neither a selector nor --all.
Error nothing_selected();

/// Keeps track of which of the ids in a selection have turned up.
class IdChecklist {
public:
    explicit IdChecklist(const Selection& selection);

    void tick(const Chunk& chunk);
    /// Throws Error (2033) naming the ids that were never ticked, unless the selection's limit was reached.
    void require_all(std::string_view queue) const;

private:
    std::vector<MessageId> ids_;  // sorted
    std::vector<bool> ticked_;
    std::uint64_t limit_;
    std::uint64_t seen_ = 0;
};

/// "5", "10..20", "10.." or "..20". Throws Error (usage).
Selection::Range parse_range(std::string_view option, std::string_view text);

}  // namespace qm::cli

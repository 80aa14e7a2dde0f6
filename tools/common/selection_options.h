#pragma once

#include <map>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/queues/id_set.h"
#include "libqm/queues/selection.h"
#include "tools/common/command.h"

namespace qm::cli {

/// The selection options, which are the same in every command. It must outlive the parse.
class SelectionOptions {
public:
    /// Places shift as messages are taken, so only a command that browses has --range.
    enum class Use { browsing, changing };
    /// A command selects by the age that it shows.
    enum class Age { of_put, of_failure };

    /// Adds the options under a heading of their own.
    void add_to(Command& command, Use use, Age age = Age::of_put);
    /// Adds --all, which stands in for a selection in a command that changes many messages.
    void add_all_to(Command& command, const char* help);

    /// What the options select. It reads standard input for `--id -`, so call it once. Throws Error (usage).
    [[nodiscard]] Selection selection() const;
    /// As `selection`, but it is a usage error to give neither a selector nor --all.
    [[nodiscard]] Selection explicit_selection() const;
    [[nodiscard]] bool all() const { return all_; }

private:
    /// By the option's name.
    std::map<std::string_view, std::string> values_;
    std::map<std::string_view, std::vector<std::string>> lists_;
    std::vector<std::string> ids_;
    std::string range_;
    bool ages_from_failure_ = false;
    bool all_ = false;
};

/// The usage error for giving neither a selector nor --all.
Error nothing_selected();

/// Keeps track of which of the ids in a selection have turned up.
class IdChecklist {
public:
    explicit IdChecklist(const Selection& selection);

    void tick(const MessageId& id);
    void tick(const Chunk& chunk);
    /// Throws Error (2033) naming the ids that were never ticked, unless the selection's limit was reached.
    void require_all(std::string_view queue) const;

private:
    IdSet ids_;
    std::vector<bool> ticked_;
    std::uint64_t limit_;
    std::uint64_t seen_ = 0;
};

/// "5", "10..20", "10.." or "..20". Throws Error (usage).
Selection::Range parse_range(std::string_view option, std::string_view text);

}  // namespace qm::cli

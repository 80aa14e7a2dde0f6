#pragma once

#include "libqm/dead_letters/archive.h"
#include "tools/common/manager_option.h"
#include "tools/common/selection_options.h"

namespace qm::cli {

/// The options that say which failed messages a subcommand works on.
class DeadLetterSource {
public:
    /// Adds -m and --queue.
    explicit DeadLetterSource(Command& command);

    /// Adds the selection and --all-managers to a subcommand that only reads.
    void add_selection_to(Command& command);
    /// Adds the selection, --all and --dry-run to one that changes messages.
    void add_change_to(Command& command);
    void add_state_to(Command& command, std::vector<std::string> states);

    [[nodiscard]] bool dry_run() const { return dry_run_; }
    /// How far a reader looks where no --queue is given. With --all-managers it always looks at every queue.
    enum class Reach { deadq, every_queue };
    /// Visits the selected messages of each queue. Returns false if some manager had to be left out.
    bool read(Reach reach, const std::function<void(const FailedMessages&)>& visit);
    [[nodiscard]] bool all_managers() const { return manager_option_.all(); }
    [[nodiscard]] FailureState state() const { return state_; }
    [[nodiscard]] const ManagerOption& manager_option() const { return manager_option_; }

    /// Only one of these, or `read`, may be called, once. They need a selection or --all.
    const FailedMessages& to_change();
    const FailedMessages& to_retry(const std::optional<Address>& to);
    const FailedMessages& to_edit();
    const FailedMessages& to_restore(Versions versions);
    /// What those have selected.
    [[nodiscard]] const Selection& selection() const { return selection_; }
    /// Throws Error (2033) if an --id was not among them.
    void require_ids() const;

private:
    /// Reads the selection of a change, and opens the manager.
    Manager& begin_change();
    const FailedMessages& open(Manager& manager, const std::string& queue, Selection selection);
    void read_manager(Manager& manager, Reach reach, const std::function<void(const FailedMessages&)>& visit);

    ManagerOption manager_option_;
    SelectionOptions selection_options_;
    std::string queue_;
    FailureState state_ = FailureState::unresolved;
    bool dry_run_ = false;

    std::optional<Manager> manager_;
    Selection selection_;
    std::optional<FailedMessages> messages_;
    std::optional<IdChecklist> ids_;
};

}  // namespace qm::cli

#include "tools/qmdlq/source.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"

namespace qm::cli {

DeadLetterSource::DeadLetterSource(Command& command) {
    manager_option_.add_to(command);
    command
        .option("-q,--queue", "DLQ", queue_,
                "The dead-letter or backout queue (default: the manager's DEADQ)")
        .completes(Completion::queue);
}

void DeadLetterSource::add_selection_to(Command& command) {
    manager_option_.add_all_to(command);
    selection_options_.add_to(command, SelectionOptions::Use::browsing, SelectionOptions::Age::of_failure);
}

void DeadLetterSource::add_change_to(Command& command) {
    command.flag("--dry-run", dry_run_, "Tell what would be done, and change nothing");
    selection_options_.add_to(command, SelectionOptions::Use::changing, SelectionOptions::Age::of_failure);
    selection_options_.add_all_to(command, "Every message");
}

void DeadLetterSource::add_state_to(Command& command, std::vector<std::string> states) {
    const auto take = [this](const std::string& word) {
        for (const auto state : {FailureState::unresolved, FailureState::pending, FailureState::archived})
            if (word == to_string(state)) state_ = state;
    };
    command.option("--state", "STATE", take, "The messages in this state (default: unresolved)")
        .one_of(std::move(states));
}

bool DeadLetterSource::read(Reach reach, const std::function<void(const FailedMessages&)>& visit) {
    selection_ = selection_options_.selection();
    return manager_option_.for_each(
        [&](Manager& manager) { read_manager(manager, all_managers() ? Reach::every_queue : reach, visit); });
}

void DeadLetterSource::read_manager(Manager& manager, Reach reach,
                                    const std::function<void(const FailedMessages&)>& visit) {
    const auto read_queue = [&](const std::string& queue, Selection selection) {
        const FailedMessages& messages = open(manager, queue, std::move(selection));
        visit(messages);
        if (selection_.limit) *selection_.limit -= std::min(*selection_.limit, messages.count());
    };
    if (!queue_.empty() || state_ == FailureState::pending) return read_queue(queue_, selection_);
    const FailureQueues queues = failure_queues(manager, state_);
    // With nothing to read at all, this is what says that the manager has no dead-letter queue.
    if (!queues.deadq.empty() || reach == Reach::deadq || (queues.others.empty() && !all_managers()))
        read_queue("", selection_);
    for (const std::string& queue : queues.others) {
        if (reach == Reach::every_queue) {
            read_queue(queue, state_ == FailureState::unresolved ? with_header(selection_) : selection_);
        } else if (is_terminal(Stream::error)) {
            note(fmt::format("{} has more: qmdlq list -m {} --queue {}", queue, shell_quoted(manager.name()),
                             shell_quoted(queue)));
        }
    }
}

const FailedMessages& DeadLetterSource::to_change() {
    Manager& manager = begin_change();
    return open(manager, queue_, selection_);
}

const FailedMessages& DeadLetterSource::to_retry(const std::optional<Address>& to) {
    Manager& manager = begin_change();
    if (to && !dry_run_) require_rights_to_retry(manager, queue_, *to);
    return open(manager, queue_, selection_);
}

const FailedMessages& DeadLetterSource::to_edit() {
    Manager& manager = begin_change();
    if (!dry_run_) require_rights_to_edit(manager, queue_);
    return open(manager, queue_, selection_);
}

const FailedMessages& DeadLetterSource::to_restore(Versions versions) {
    Manager& manager = begin_change();
    const FailedMessages originals{manager, queue_, FailureState::archived,
                                   only(Versions::originals, selection_)};
    if (versions == Versions::originals) {
        require_sole_versions(originals);
    } else if (const std::uint64_t count = originals.count()) {
        note(fmt::format("leaving {} from before an edit: see --original", counted(count, "version")));
    }
    selection_ = only(versions, selection_);
    state_ = FailureState::archived;
    return open(manager, queue_, selection_);
}

Manager& DeadLetterSource::begin_change() {
    selection_ = selection_options_.explicit_selection();
    return manager_.emplace(manager_option_.open());
}

const FailedMessages& DeadLetterSource::open(Manager& manager, const std::string& queue,
                                             Selection selection) {
    const FailedMessages& messages = messages_.emplace(manager, queue, state_, std::move(selection));
    if (selection_.ids && !ids_) ids_.emplace(selection_);
    if (ids_) messages.count([&](const Chunk& chunk) { ids_->tick(chunk); });
    return messages;
}

void DeadLetterSource::require_ids() const {
    if (ids_) ids_->require_all(fmt::format("the {} list", to_string(state_)));
}

}  // namespace qm::cli

#pragma once

#include "libqm/state/task.h"

namespace qm {

enum class TaskState { initializing, running, stopped };

/// "Initializing", "Running", "Stopped".
std::string_view to_string(TaskState state);

struct TaskStatus : TaskDefinition {
    TaskState state = TaskState::initializing;
    /// The next message of the log to hand over to a channel, and how many the log holds from there on.
    std::int64_t offset = 0;
    std::uint64_t lag = 0;
    /// The messages that retention took while the task was stopped, over its whole life.
    std::uint64_t missed = 0;
    /// Why it cannot start running, or cannot go on.
    std::optional<Error> problem;
};

/// Every task as it stands, in name order.
std::vector<TaskStatus> task_statuses(Transaction& tx);

}  // namespace qm

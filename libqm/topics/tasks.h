#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/delivery/log_start.h"
#include "libqm/manager/manager.h"

// Routing tasks: each keeps a topic on another manager in step with a topic's log here. They run wherever
// channels do, so call `forward` after creating or starting one.

namespace qm {

class Transaction;

struct TaskDefinition {
    std::string name;
    /// Topic strings. A topic's name may be given in place of one, where its manager is in this home.
    std::string source_topic;
    /// A manager, or a manager alias.
    std::string target_unit;
    std::string target_topic;
    std::string description;

    static void fields(auto& field) {
        field(1, &TaskDefinition::name);
        field(2, &TaskDefinition::source_topic);
        field(3, &TaskDefinition::target_unit);
        field(4, &TaskDefinition::target_topic);
        field(5, &TaskDefinition::description);
    }
};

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
/// The tasks that have each of the topics and the unit that `wanted` sets. It first lets them do what they
/// can.
std::vector<TaskStatus> list_tasks(Manager& manager, const TaskDefinition& wanted = {});

struct TaskCreation {
    std::int64_t offset = 0;
    /// Whether the target topic was seen to exist. That of a manager on another host cannot be.
    bool verified = false;
};
/// Throws Error, and creates nothing, for an unknown topic or unit, a start out of range, or a duplicate.
TaskCreation create_task(Manager& manager, TaskDefinition definition, const LogStart& start);

struct TaskChange {
    /// False if it was in that state already.
    bool changed = false;
    /// The messages that retention has taken from it since it was stopped.
    std::uint64_t missed = 0;
};
TaskChange start_task(Manager& manager, std::string_view name);
TaskChange stop_task(Manager& manager, std::string_view name);
/// Throws Error (refused) unless it is stopped.
void delete_task(Manager& manager, std::string_view name);

}  // namespace qm

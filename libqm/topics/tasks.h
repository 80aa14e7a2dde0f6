#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/delivery/log_start.h"
#include "libqm/jobs/task_status.h"
#include "libqm/manager/manager.h"

// Routing tasks: each keeps a topic on another manager in step with a topic's log here. They run wherever
// channels do.

namespace qm {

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

/// For replaying a dump: makes the task if there is none, to start with the next publication. It does not
/// check the target, which may not exist yet. Returns whether anything has changed. Throws Error if a task of
/// that name has another source or target.
bool set_task(Transaction& tx, const TaskDefinition& definition, bool stopped);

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

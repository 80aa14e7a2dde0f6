#include "libqm/jobs/task_status.h"

#include "libqm/delivery/log.h"

namespace qm {

std::string_view to_string(TaskState state) {
    if (state == TaskState::initializing) return "Initializing";
    return state == TaskState::running ? "Running" : "Stopped";
}

std::vector<TaskStatus> task_statuses(Transaction& tx) {
    std::vector<TaskStatus> statuses;
    for (const Task& task : all_tasks(tx)) {
        TaskStatus& status = statuses.emplace_back(TaskStatus{task.definition});
        if (task.initialized) status.state = TaskState::running;
        if (task.stopped) status.state = TaskState::stopped;
        status.offset = task.offset;
        status.lag =
            static_cast<std::uint64_t>(tx.store().state(Log::lane_of(task.log)).horizon - task.offset);
        status.missed = task.missed;
        if (task.trouble) status.problem = task.trouble->error();
    }
    return statuses;
}

}  // namespace qm

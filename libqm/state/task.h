#pragma once

#include "libqm/topics/tasks.h"
#include "libqm/transport/packet.h"

// A routing task as it is stored. For libqm alone: commands use tasks.h.

namespace qm {

class Transaction;

/// How many tasks may copy one message in turn. Each adds its source to the descriptor.
inline constexpr std::size_t longest_task_chain = 32;

struct Task {
    static constexpr std::string_view record_kind = "task";

    TaskDefinition definition;
    /// The name of the topic object whose log it reads.
    std::string log;
    bool stopped = false;
    /// Whether its route has ever resolved.
    bool initialized = false;
    /// The next message to hand over.
    std::int64_t offset = 0;
    /// The messages that retention took before the task had them: in all, and since it was last started.
    std::uint64_t missed = 0;
    std::uint64_t newly_missed = 0;
    /// Why its last run stopped short.
    std::optional<StoredError> trouble;

    /// Where a publication from its source topic goes.
    [[nodiscard]] Address target_of(const Publication& publication) const;
    /// Whether the publication has been this way before, or came from where the task would send it.
    [[nodiscard]] bool would_echo(const Publication& publication, std::string_view manager) const;

    static void fields(auto& field) {
        field(1, &Task::definition);
        field(2, &Task::log);
        field(3, &Task::stopped);
        field(4, &Task::initialized);
        field(5, &Task::offset);
        field(6, &Task::missed);
        field(7, &Task::newly_missed);
        field(8, &Task::trouble);
    }
};

/// Whether a routing task has copied the publication from a topic on `manager` that covers `topic`.
bool came_from(const Publication& publication, std::string_view manager, std::string_view topic);

std::vector<Task> all_tasks(Transaction& tx);
std::vector<Task> tasks_reading(Transaction& tx, std::string_view log);
void save_task(Transaction& tx, const Task& task);

}  // namespace qm

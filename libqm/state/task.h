#pragma once

#include "libqm/state/stored_error.h"
#include "storage/model/descriptor.h"

// A routing task as it is stored.

namespace qm {

class Transaction;

/// How many tasks may copy one message in turn. Each adds its source to the descriptor.
inline constexpr std::size_t longest_task_chain = 32;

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

#include "libqm/state/task.h"

#include <algorithm>

#include "libqm/manager/transaction.h"
#include "libqm/objects/topic_string.h"

namespace qm {

Address Task::target_of(const Publication& publication) const {
    return topic_address(definition.target_topic + publication.topic.substr(definition.source_topic.size()),
                         definition.target_unit);
}

bool Task::would_echo(const Publication& publication, std::string_view manager) const {
    if (publication.sources.empty()) return false;
    const Publication::Source source{std::string{manager}, definition.source_topic};
    const Address target = target_of(publication);
    return std::ranges::count(publication.sources, source) > 0 ||
           came_from(publication, target.manager, topic_of(target).value_or(""));
}

bool came_from(const Publication& publication, std::string_view manager, std::string_view topic) {
    return std::ranges::any_of(publication.sources, [&](const Publication::Source& source) {
        return source.manager == manager && is_within(topic, source.topic);
    });
}

std::vector<Task> all_tasks(Transaction& tx) {
    return tx.list<Task>();
}

std::vector<Task> tasks_reading(Transaction& tx, std::string_view log) {
    std::vector<Task> tasks = all_tasks(tx);
    std::erase_if(tasks, [&](const Task& task) { return task.log != log; });
    return tasks;
}

void save_task(Transaction& tx, const Task& task) {
    tx.save(task.definition.name, task);
}

}  // namespace qm

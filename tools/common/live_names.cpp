#include "tools/common/live_names.h"

#include "libqm/admin/listing.h"
#include "libqm/base/error.h"
#include "libqm/reroute/templates.h"
#include "libqm/topics/tasks.h"

namespace qm::cli {
namespace {

std::vector<std::string> routing_task_names(Manager& manager) {
    std::vector<std::string> names;
    for (const auto& task : list_tasks(manager)) names.push_back(task.name);
    return names;
}

/// With no dead letter to go by, as on a transmission queue, the manager's own queues.
std::vector<std::string> failed_destinations(Manager& manager) {
    std::vector<std::string> names = dead_letter_destinations(manager);
    return names.empty() ? object_names(manager, ObjectClass::queue) : names;
}

std::vector<std::string> names_on(Manager& manager, Completion kind) {
    switch (kind) {
        case Completion::queue: return object_names(manager, ObjectClass::queue);
        case Completion::destination: return failed_destinations(manager);
        case Completion::channel: return object_names(manager, ObjectClass::channel);
        case Completion::topic: return defined_topic_strings(manager);
        case Completion::task: return routing_task_names(manager);
        case Completion::reroute_template: return template_names(manager);
        default: return {};
    }
}

std::vector<std::string> managers_to_ask(const Home& home, std::string_view manager) {
    try {
        return {home.choose_manager(manager)};
    } catch (const Error&) {
        return home.managers();
    }
}

}  // namespace

std::vector<std::string> live_names(Completion kind, std::string_view manager) {
    std::vector<std::string> names;
    if (kind == Completion::nothing) return names;
    if (kind == Completion::reason) {
        for (const auto& info : reasons()) names.emplace_back(info.name);
        return names;
    }
    const auto home = Home::from_environment();
    if (kind == Completion::manager) return home.managers();
    for (const auto& name : managers_to_ask(home, manager)) {
        try {
            Manager connection(home, name, Manager::Need::any_state);
            const auto found = names_on(connection, kind);
            names.insert(names.end(), found.begin(), found.end());
        } catch (const std::exception&) {
            continue;
        }
    }
    return names;
}

}  // namespace qm::cli

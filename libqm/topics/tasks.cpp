#include "libqm/topics/tasks.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/delivery/log.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/topic_string.h"
#include "libqm/rights/audit.h"
#include "libqm/routing/lineage.h"
#include "libqm/routing/resolve.h"
#include "libqm/state/task.h"
#include "libqm/transport/peers.h"

namespace qm {
namespace {

constexpr std::size_t max_tasks = 1000;
constexpr std::size_t longest_task_description = 1024;

void check_task_texts(const TaskDefinition& task) {
    std::string name = task.name;
    std::replace(name.begin() + (name.empty() ? 0 : 1), name.end(), '-', '_');
    if (!is_valid_name(name))
        throw Error{Exit::refused, fmt::format("'{}' cannot be a task's name", printable(task.name)),
                    fmt::format("Use 1 to {} of the characters A-Z a-z 0-9 . / _ % -", longest_name)};
    if (task.description.size() > longest_task_description || has_control_characters(task.description))
        throw Error{Exit::refused, fmt::format("a task's description must be one line of at most {} bytes",
                                               longest_task_description)};
    check_topic_string(task.source_topic);
    check_topic_string(task.target_topic);
    if (TopicFilter{task.target_topic}.root() != task.target_topic)
        throw Error{Reason::topic_string_error,
                    fmt::format("the target topic '{}' has a wildcard level", printable(task.target_topic)),
                    "Name one topic, without # or +. The levels beneath the source are added to it."};
}

/// Whether a queue of that name stands for a manager, as a manager alias or a transmission queue does.
bool queue_names_a_unit(Transaction& tx, const std::string& unit) {
    const auto queue = find_object(tx, ObjectClass::queue, unit);
    return queue && (is_manager_alias(*queue) ||
                     (queue->type == ObjectType::local_queue && queue->is("USAGE", "XMITQ")));
}

/// The manager that the unit stands for. A known one may lack a route as yet: its task is then Initializing.
std::string manager_behind(Transaction& tx, const TaskDefinition& task) {
    const std::string& unit = task.target_unit;
    const Route route = resolve(tx, topic_address(task.target_topic, unit));
    if (!route.failure) return route.onward ? route.onward->manager : tx.manager_name();
    const Home& home = tx.manager().home();
    if (is_valid_name(unit) && (home.has(unit) || trusted_key(tx, unit) || queue_names_a_unit(tx, unit)))
        return unit;
    throw Error{Reason::unknown_remote_q_mgr,
                fmt::format("the target unit {} is unknown: {}", printable(unit), route.failure->what()),
                did_you_mean(unit, home.managers(), route.failure->cure())};
}

/// The string of the target topic, which may lie beneath a defined one. Nothing if its manager cannot be
/// read.
std::optional<std::string> verified_target(const Home& home, const std::string& unit,
                                           const std::string& topic) {
    std::optional<Manager> target;
    try {
        target.emplace(home, unit, Manager::Need::any_state);
    } catch (const std::exception&) {
        return std::nullopt;
    }
    Snapshot tx{*target};
    if (nearest_logged_topic(tx, topic)) return topic;
    return std::string{require_logged_topic(tx, topic).text("TOPICSTR")};
}

/// The string that `create_task` would take `topic` to mean on the task's unit.
std::string target_meant_by(Manager& manager, const TaskDefinition& task, const std::string& topic) {
    try {
        Snapshot tx{manager};
        const std::string unit = manager_behind(tx, task);
        tx.commit();
        return verified_target(manager.home(), unit, topic).value_or(topic);
    } catch (const Error&) {
        return topic;
    }
}

/// For a task whose target is on its own manager.
void check_task_leads_out(const TaskDefinition& task) {
    if (is_within(task.target_topic, task.source_topic))
        throw Error{Exit::refused,
                    fmt::format("the task would copy topic '{}' into itself", printable(task.source_topic)),
                    "Choose another target unit, or a target topic outside the source."};
}

void check_task_is_new(Transaction& tx, const TaskDefinition& task) {
    const std::vector<Task> tasks = all_tasks(tx);
    for (const Task& existing : tasks) {
        const TaskDefinition& other = existing.definition;
        if (other.name == task.name)
            throw Error{Reason::object_already_exists,
                        fmt::format("task {} exists on {}", task.name, tx.manager_name()),
                        "Choose another name, or stop and delete that task."};
        if (other.source_topic == task.source_topic && other.target_unit == task.target_unit &&
            other.target_topic == task.target_topic)
            throw Error{Reason::object_already_exists,
                        fmt::format("task {} has the same source and target, so messages would arrive twice",
                                    other.name),
                        "Use that task, or stop and delete it."};
    }
    if (tasks.size() >= max_tasks)
        throw Error{Exit::refused, fmt::format("a manager may have {} tasks", max_tasks),
                    "One task on a topic covers all the topic strings beneath it."};
}

/// A task reads and sends with the manager's authority, so whoever controls it must be allowed both.
void require_task_rights(Transaction& tx, const Task& task) {
    const TaskDefinition& definition = task.definition;
    require_rights(tx,
                   {RequiredAuthority::on(ObjectClass::topic, task.log, authorities(Authority::ctrl)),
                    Lineage{tx, definition.source_topic}.need(tx, Authority::sub),
                    authority_to_put(tx, topic_address(definition.target_topic, definition.target_unit))});
}

void audit_task(Transaction& tx, const char* action, const Task& task) {
    const TaskDefinition& definition = task.definition;
    audit(tx, {action, definition.name,
               fmt::format("{} to {} on {}, at offset {}", definition.source_topic, definition.target_topic,
                           definition.target_unit, task.offset)});
}

Task require_task(Transaction& tx, std::string_view name) {
    std::vector<std::string> names;
    for (Task& task : all_tasks(tx)) {
        names.push_back(task.definition.name);
        if (names.back() != name) continue;
        require_task_rights(tx, task);
        return std::move(task);
    }
    throw Error{
        Reason::unknown_object_name,
        fmt::format("task {} does not exist on {}", printable(name), tx.manager_name()),
        did_you_mean(name, names,
                     fmt::format("To see the tasks: qmtask list -m {}", shell_quoted(tx.manager_name())))};
}

TaskChange set_stopped(Manager& manager, std::string_view name, bool stopped) {
    Snapshot finding{manager};
    const std::string log = require_task(finding, name).log;
    finding.commit();
    trim_log(manager, log);

    Transaction tx{manager};
    Task task = require_task(tx, name);
    const TaskChange change{task.stopped != stopped, stopped ? 0 : std::exchange(task.newly_missed, 0)};
    if (!stopped) tx.note_outgoing(Log::lane_of(task.log));
    if (change.changed) {
        task.stopped = stopped;
        task.trouble.reset();
        save_task(tx, task);
        audit_task(tx, stopped ? "stop task" : "start task", task);
    }
    Connection{manager}.commit(tx);
    return change;
}

}  // namespace

std::vector<TaskStatus> list_tasks(Manager& manager, const TaskDefinition& wanted) {
    Snapshot checking{manager};
    require_rights(checking, {RequiredAuthority::on_manager(Authority::dsp)});
    const auto name = topic_named_by(checking, wanted.source_topic);
    const auto named = name ? std::nullopt : find_object(checking, ObjectClass::topic, wanted.source_topic);
    const std::string source{named ? named->text("TOPICSTR") : wanted.source_topic};
    checking.commit();
    static_cast<void>(Connection{manager}.run_all());  // Each status has its own problem.
    Snapshot tx{manager};
    std::vector<TaskStatus> statuses = task_statuses(tx);
    tx.commit();
    const auto differs = [](const std::string& asked, const std::string& own) {
        return !asked.empty() && asked != own;
    };
    std::erase_if(statuses, [&](const TaskStatus& task) {
        if (differs(source, task.source_topic) || differs(wanted.target_unit, task.target_unit)) return true;
        return differs(wanted.target_topic, task.target_topic) &&
               target_meant_by(manager, task, wanted.target_topic) != task.target_topic;
    });
    return statuses;
}

TaskCreation create_task(Manager& manager, TaskDefinition definition, const LogStart& start) {
    check_task_texts(definition);
    Snapshot finding = Connection{manager}.read(Sync::later);
    const Object source = require_logged_topic(finding, definition.source_topic);
    definition.source_topic = source.text("TOPICSTR");
    require_task_rights(finding, {definition, source.name});
    const std::string unit = manager_behind(finding, definition);
    finding.commit();

    const auto verified = verified_target(manager.home(), unit, definition.target_topic);
    if (verified) definition.target_topic = *verified;
    if (unit == manager.name()) check_task_leads_out(definition);
    trim_log(manager, source.name);

    Transaction tx{manager};
    check_task_is_new(tx, definition);
    const Log log{tx, require_object(tx, ObjectClass::topic, source.name)};
    const Task task{.definition = std::move(definition), .log = source.name, .offset = log.offset_of(start)};
    if (task.offset < log.first()) throw log.out_of_range(task.offset);
    save_task(tx, task);
    audit_task(tx, "create task", task);
    tx.note_outgoing(Log::lane_of(task.log));
    Connection{manager}.commit(tx);
    return {task.offset, verified.has_value()};
}

bool set_task(Transaction& tx, const TaskDefinition& definition, bool stopped) {
    check_task_texts(definition);
    const Object source = require_logged_topic(tx, definition.source_topic);
    Task task{.definition = definition, .log = source.name, .offset = Log{tx, source}.end()};
    task.definition.source_topic = source.text("TOPICSTR");
    require_task_rights(tx, task);
    const auto ends = [](const Task& one) {
        return std::tie(one.log, one.definition.target_unit, one.definition.target_topic);
    };
    if (const auto known = tx.find<Task>(definition.name); known && ends(*known) == ends(task)) {
        if (known->stopped == stopped && known->definition.description == definition.description)
            return false;
        task = *known;
        task.definition.description = definition.description;
    } else {
        check_task_is_new(tx, task.definition);
        if (definition.target_unit == tx.manager_name()) check_task_leads_out(task.definition);
    }
    task.stopped = stopped;
    save_task(tx, task);
    tx.note_outgoing(Log::lane_of(task.log));
    return true;
}

TaskChange start_task(Manager& manager, std::string_view name) {
    return set_stopped(manager, name, false);
}

TaskChange stop_task(Manager& manager, std::string_view name) {
    return set_stopped(manager, name, true);
}

void delete_task(Manager& manager, std::string_view name) {
    Transaction tx{manager};
    const Task task = require_task(tx, name);
    if (!task.stopped)
        throw Error{Exit::refused, fmt::format("task {} is not stopped, so it cannot be deleted", name),
                    fmt::format("Stop it first: qmtask stop {} -m {}", shell_quoted(name),
                                shell_quoted(manager.name()))};
    tx.erase<Task>(name);
    audit_task(tx, "delete task", task);
    tx.commit();
}

}  // namespace qm

#include "libqm/base/text.h"
#include "libqm/topics/tasks.h"
#include "tools/common/forwarding.h"
#include "tools/common/json.h"
#include "tools/common/manager_option.h"
#include "tools/common/output.h"
#include "tools/common/table.h"

using namespace qm;
using namespace qm::cli;

namespace {

void print_json(const TaskStatus& task) {
    JsonLine json;
    json.text("name", task.name)
        .text("source_topic", task.source_topic)
        .text("target_unit", task.target_unit)
        .text("target_topic", task.target_topic)
        .text("state", to_string(task.state))
        .number("offset", task.offset)
        .number("lag", task.lag)
        .number("missed", task.missed)
        .text("description", task.description);
    task.problem ? json.text("problem", task.problem->summary()) : json.null("problem");
    json.print();
}

void print_table(const std::vector<TaskStatus>& tasks) {
    Table table{{{"NAME"},
                 {.heading = "SOURCE TOPIC", .brief_heading = "SOURCE"},
                 {.heading = "TARGET UNIT", .brief_heading = "UNIT"},
                 {.heading = "TARGET TOPIC", .brief_heading = "TARGET"},
                 {"STATE"},
                 {"OFFSET", Table::Align::right},
                 {"LAG", Table::Align::right},
                 {.heading = "MISSED", .align = Table::Align::right, .optional = true},
                 {.heading = "DESCRIPTION", .optional = true, .fit = Table::Fit::spare},
                 {.heading = "PROBLEM", .optional = true, .fit = Table::Fit::prose}}};
    for (const TaskStatus& task : tasks)
        table.add({task.name,
                   task.source_topic,
                   task.target_unit,
                   task.target_topic,
                   {std::string{to_string(task.state)},
                    task.state == TaskState::running ? Colour::green : Colour::yellow},
                   fmt::to_string(task.offset),
                   fmt::to_string(task.lag),
                   {task.missed > 0 ? fmt::to_string(task.missed) : "", Colour::red},
                   task.description,
                   {task.problem ? task.problem->summary() : "", Colour::red}});
    table.print();
    flush();
    for (const TaskStatus& task : tasks)
        if (task.problem) note(fmt::format("to let {} go on: {}", task.name, task.problem->cure()));
}

class Tasks {
public:
    explicit Tasks(Command& command);

private:
    Command& add_action(Command& parent, const char* name, const char* summary, void (Tasks::*run)(Manager&));
    void add_name(Command& command);
    void add_ends(Command& command, bool required);

    void create(Manager& manager);
    void list(Manager& manager);
    void start(Manager& manager);
    void stop(Manager& manager);
    void remove(Manager& manager) { delete_task(manager, task_.name); }

    ManagerOption manager_;
    TaskDefinition task_;
    LogStart start_;
    bool json_ = false;
    Forwarding forwarding_;
};

Tasks::Tasks(Command& command) {
    manager_.add_to(command);

    Command& creating = add_action(command, "create", "create a task, and start it", &Tasks::create);
    creating.option("NAME", "NAME", task_.name, "The new task's name").required();
    add_ends(creating, true);
    creating
        .option(
            "--start", "PLACE", [this](const std::string& text) { start_ = LogStart::parse(text); },
            "min (the oldest valid message), max (the next to be published), an offset, or an RFC 3339 time")
        .required();
    creating.option("--description", "TEXT", task_.description, "What the task is for").may_be_empty();
    forwarding_.add_to(creating);

    Command& listing = add_action(command, "list", "show the tasks, with their offset and lag", &Tasks::list);
    add_ends(listing, false);
    listing.flag("--json", json_, "Each task as a line of JSON");

    Command& starting = add_action(command, "start", "go on from where a task stopped", &Tasks::start);
    add_name(starting);
    forwarding_.add_to(starting);
    add_name(add_action(command, "stop", "hand over no more messages", &Tasks::stop));
    add_name(add_action(command, "delete", "delete a task that is stopped", &Tasks::remove));
}

Command& Tasks::add_action(Command& parent, const char* name, const char* summary,
                           void (Tasks::*run)(Manager&)) {
    return parent.subcommand(name, summary).action([this, run] {
        Manager manager = manager_.open();
        (this->*run)(manager);
        return status(Exit::done);
    });
}

void Tasks::add_name(Command& command) {
    command.option("NAME", "NAME", task_.name, "The task").required().completes(Completion::task);
}

void Tasks::add_ends(Command& command, bool required) {
    for (Option* option :
         {&command.option("--source-topic", "TOPIC", task_.source_topic, "The topic whose log is copied")
               .completes(Completion::topic),
          &command.option("--target-unit", "QMGR", task_.target_unit, "The manager that it is copied to")
               .completes(Completion::manager),
          &command.option("--target-topic", "TOPIC", task_.target_topic, "The topic on that manager")})
        if (required) option->required();
}

void Tasks::create(Manager& manager) {
    forwarding_.apply_to(manager);
    const TaskCreation made = create_task(manager, task_, start_);
    note(fmt::format("created task {} at offset {}", task_.name, made.offset));
    if (!made.verified)
        note(fmt::format("topic '{}' on {} is unverified, as that manager cannot be read from here",
                         task_.target_topic, task_.target_unit));
    forwarding_.confirm(manager);
}

void Tasks::list(Manager& manager) {
    const std::vector<TaskStatus> tasks = list_tasks(manager, task_);
    if (!json_) return print_table(tasks);
    for (const TaskStatus& task : tasks) print_json(task);
}

void Tasks::start(Manager& manager) {
    forwarding_.apply_to(manager);
    const TaskChange change = start_task(manager, task_.name);
    if (!change.changed) note(fmt::format("task {} was started already", task_.name));
    if (change.missed > 0)
        warn(fmt::format("task {} missed {}, which retention removed while it was stopped", task_.name,
                         counted(change.missed, "message")));
    forwarding_.confirm(manager);
}

void Tasks::stop(Manager& manager) {
    if (!stop_task(manager, task_.name).changed) note(fmt::format("task {} was stopped already", task_.name));
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmtask", "keep a topic on another manager in step with one here"};
    command
        .describe(
            "A routing task reads the log of a source topic, and publishes each message on a target topic of "
            "another manager: once, in order, and with its id, its properties and its topic string below the "
            "root. Tasks in both directions, or in a ring, do not echo.\n\n"
            "Tasks run wherever channels do: in the command that publishes, and in qmchannel run. Retention "
            "waits for a task unless it is stopped. A stopped one is told how many messages it missed.")
        .example("Copy a topic from its oldest message on",
                 "qmtask create mirror -m EAST --source-topic orders --target-unit WEST --target-topic "
                 "orders --start min")
        .example("See how far behind the tasks to one manager are", "qmtask list -m EAST --target-unit WEST");
    Tasks tasks{command};
    return command.run(argc, argv);
}

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/reroute/job.h"
#include "tools/common/job_commands.h"
#include "tools/common/json.h"
#include "tools/common/manager_option.h"
#include "tools/common/output.h"
#include "tools/common/progress.h"
#include "tools/common/table.h"
#include "tools/qmreroute/interview.h"
#include "tools/qmreroute/plan_view.h"

namespace {

using namespace qm;
using namespace qm::cli;

class Reroute {
public:
    explicit Reroute(Command& command) {
        manager_.add_to(command);
        add_plan_and_run(command);
        jobs_.add_to(command);
        add_template_commands(command.subcommand("template", "keep options under a name"));
    }

private:
    void add_plan_and_run(Command& command);
    void add_template_commands(Command& command);

    int plan(const RerouteChoices& choices) const;
    int run() const;
    int save() const;
    int show_templates() const;

    ManagerOption manager_;
    JobCommands jobs_{manager_};
    RerouteChoices to_plan_, to_run_, to_save_;
    Confirmation confirmation_;
    std::string queue_, name_;
    bool dry_run_ = false;
};

void Reroute::add_plan_and_run(Command& command) {
    Command& planning = command.subcommand("plan", "show what a reroute would do, and change nothing");
    Command& running = command.subcommand("run", "move the messages, as a job");
    for (Command* each : {&planning, &running}) {
        each->option("QUEUE", "QUEUE", queue_, "The queue that holds the messages")
            .required()
            .completes(Completion::queue);
        jobs_.add_json_to(*each);
    }
    confirmation_.add_to(running);
    running.flag("--dry-run", dry_run_, "Only show the plan");
    jobs_.add_confirm_to(running);
    to_plan_.add_to(planning);
    to_run_.add_to(running);
    planning.action([this] { return plan(to_plan_); });
    running
        .describe("On a terminal it asks for whatever is missing, shows the plan, and asks before it acts.")
        .action([this] { return dry_run_ ? plan(to_run_) : run(); });
}

void Reroute::add_template_commands(Command& command) {
    Command& saving = command.subcommand("save", "save options, replacing any template of that name");
    jobs_.add_json_to(
        command.subcommand("list", "list the templates").action([this] { return show_templates(); }));
    Command& deleting = command.subcommand("delete", "delete a template");
    for (Command* each : {&saving, &deleting})
        each->option("NAME", "NAME", name_, "The template")
            .required()
            .completes(Completion::reroute_template);
    to_save_.add_to(saving);
    saving.action([this] { return save(); });
    deleting.action([this] {
        Manager manager = manager_.open();
        delete_template(manager, name_);
        return status(Exit::done);
    });
}

Error ids_not_found(const Plan& plan) {
    return {Reason::no_msg_available,
            fmt::format("found no message on {} for {}", plan.selection_count.source,
                        counted(plan.selection_count.missing_ids, "id")),
            "It may have been got, moved or expired, or another selector may leave it out."};
}

int Reroute::plan(const RerouteChoices& choices) const {
    Manager manager = manager_.open();
    RerouteTemplate chosen = choices.chosen(manager);
    const Plan plan = plan_reroute(manager, request_for(queue_, chosen), PlanUse::showing);
    if (plan.proposal) chosen.options.objects = *plan.proposal;
    (jobs_.json() ? print_plan_as_json : print_plan)(plan, manager.name(), run_line(manager, queue_, chosen));
    flush();
    if (plan.refusal) throw Error{*plan.refusal};
    if (plan.selection_count.missing_ids > 0) throw ids_not_found(plan);
    return status(Exit::done);
}

int Reroute::run() const {
    Manager manager = manager_.open();
    RerouteTemplate chosen = to_run_.chosen(manager);
    const bool interviews = confirmation_.will_ask();
    if (interviews) chosen = complete_choices(manager, queue_, to_run_, std::move(chosen));
    Plan plan = plan_reroute(manager, request_for(queue_, chosen), PlanUse::running);
    if (interviews && choose_objects(manager, plan, chosen.options.objects))
        plan = plan_reroute(manager, request_for(queue_, chosen), PlanUse::running);
    if (interviews) print_plan(plan, manager.name(), run_line(manager, queue_, chosen));
    flush();
    if (!plan.refusal && !plan.proposal && (!interviews || plan.moving() > 0))
        confirmation_.require(fmt::format("{} {} from {}?", chosen.options.copy ? "Copy" : "Move",
                                          counted(plan.moving(), "message"), plan.selection_count.source));
    Progress bar{"rerouting", plan.moving()};
    const JobReport report = run_job(manager, plan, jobs_.attend(bar));
    bar.clear();
    const int result = jobs_.conclude(report, manager);
    if (result == status(Exit::done) && plan.selection_count.missing_ids > 0) throw ids_not_found(plan);
    return result;
}

int Reroute::save() const {
    Manager manager = manager_.open();
    RerouteTemplate chosen = to_save_.chosen(manager);
    chosen.name = name_;
    if (option_words(chosen).empty())
        throw Error{Exit::usage, "there is nothing to save",
                    "Give the options that the template is to hold."};
    note(fmt::format("{} template {}", save_template(manager, chosen) ? "replaced" : "saved", name_));
    for (const auto& instant : {chosen.selection.before, chosen.selection.since})
        if (instant)
            warn(
                fmt::format("the template keeps the time {}, with its date\nFor a limit that moves on, give "
                            "an age such as 1d.",
                            to_string(*instant)));
    return status(Exit::done);
}

int Reroute::show_templates() const {
    Manager manager = manager_.open();
    Table table{{{"NAME"}, {"OPTIONS"}}};
    for (const RerouteTemplate& saved : list_templates(manager)) {
        if (jobs_.json()) JsonLine{}.text("name", saved.name).text("options", option_words(saved)).print();
        if (!jobs_.json()) table.add({saved.name, option_words(saved)});
    }
    table.print();
    return status(Exit::done);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmreroute", "move messages to another queue or manager, with a plan and an undo"};
    command
        .describe(
            "Moves selected messages to a new destination, to where they were first going, or back to their "
            "senders. They keep their ids and their order. Where no route is in place it can borrow a remote "
            "queue, a sender channel and a transmission queue, and it puts them back once the messages are "
            "acknowledged.\n\n"
            "Every run is a job in the manager's store. One that was killed can be resumed, and any can be "
            "undone.")
        .example("See what would happen", "qmreroute plan DLQ -m QM1 --reason 2085 --to ORDERS@QM2")
        .example("Send dead letters where they were going",
                 "qmreroute run DLQ -m QM1 --all --to-original --yes")
        .example(
            "Borrow a route",
            "qmreroute run MYQ -m QM1 --all --to Q@QM3 --remote-queue RQ --channel SPARE --xmitq XQ --yes")
        .example("Take it back", "qmreroute undo 7 -m QM1")
        .exits(0, "Done, or all the messages are safe on their way")
        .exits(1, "An --id was not found")
        .exits(3, "Partly done: the rest stay, with reasons, or some were dead-lettered on the way")
        .exits(64, "Bad usage, or --yes is needed")
        .exits(65, "Refused by a rule; nothing was changed")
        .exits(69, "Unknown queue, manager, job or template")
        .exits(75, "Try later: a queue is full or inhibited, or an object is in use")
        .exits(77, "Not authorised; nothing was changed");
    Reroute reroute{command};
    return command.run(argc, argv);
}

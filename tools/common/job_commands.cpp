#include "tools/common/job_commands.h"

#include <algorithm>

#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "tools/common/interrupt.h"
#include "tools/common/job_view.h"
#include "tools/common/output.h"

namespace qm::cli {

void JobCommands::add_confirm_to(Command& command) {
    command.option(
        "--confirm", "TIME", [this](const std::string& text) { patience_ = parse_duration(text); },
        "Wait this long for the next manager's answers, and exit 0 only if it has accepted the messages");
}

void JobCommands::add_to(Command& command) {
    add_json_to(command.subcommand("jobs", "list the manager's reroutes and retries").action([this] {
        return show_jobs();
    }));
    Command& resuming = command.subcommand("resume", "finish an interrupted or waiting job");
    Command& undoing = command.subcommand("undo", "end a job, and bring its messages back");
    Command& listing = command.subcommand("ids", "print the ids of the messages that a job moved");
    for (Command* each : {&resuming, &undoing, &listing})
        each->option("JOB", "JOB", job_, "The job's number").required();
    add_json_to(resuming);
    add_confirm_to(resuming);
    confirmation_.add_to(undoing);
    add_confirm_to(undoing);
    listing.option("--dest", "QUEUE[@QMGR]", destination_, "Only those that went here");
    listing.option("--from", "QUEUE[@QMGR]", former_destination_,
                   "Only those that it took off a transmission queue on their way here");
    resuming.action([this] { return resume(); });
    undoing
        .describe(
            "Messages that are still on this manager go back to the head of the source, with their former "
            "headers. For those on another manager, it prints the command to run there. Undoing a --copy job "
            "destroys the copies, so it asks first.")
        .action([this] { return undo(); });
    listing.action([this] { return show_ids(); });
}

JobNumber JobCommands::job_number() const {
    return parse_number("JOB", job_, 1);
}

int JobCommands::resume() const {
    Manager manager = manager_.open();
    Progress bar{"moving"};
    const JobReport report = resume_job(manager, job_number(), attend(bar));
    bar.clear();
    return conclude(report, manager);
}

int JobCommands::undo() const {
    Manager manager = manager_.open();
    if (const Job job = inspect_job(manager, job_number()); job.copy)
        confirmation_.require(
            fmt::format("Destroy the copies that job {} made, even if their originals have left {}?",
                        job.number, job.source));
    return status(conclude_undo(undo_job(manager, job_number(), {.patience = patience_}), manager.name()));
}

Attendance JobCommands::attend(Progress& bar) const {
    catch_interrupts();
    return {patience_, [&bar](const Job& job) { bar.update(job.moved); }, interrupted};
}

int JobCommands::conclude(const JobReport& report, const Manager& manager) const {
    const Exit exit = conclude_job(report, manager.name());
    if (json_) print_job_as_json(report.job);
    flush();
    end_if_interrupted();
    return status(exit);
}

int JobCommands::show_jobs() const {
    Manager manager = manager_.open();
    const std::vector<Job> jobs = list_jobs(manager);
    if (!json_) print_jobs(jobs);
    if (json_) std::ranges::for_each(jobs, print_job_as_json);
    return status(Exit::done);
}

int JobCommands::show_ids() const {
    Manager manager = manager_.open();
    const auto address = [](const std::string& text) {
        return text.empty() ? std::nullopt : std::optional{parse_address(text)};
    };
    visit_job_ids(manager, job_number(), address(destination_), address(former_destination_),
                  [](const MessageId& id) { println("{}", to_hex(id)); });
    return status(Exit::done);
}

}  // namespace qm::cli

#include "tools/qmreroute/job_view.h"

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "tools/common/output.h"
#include "tools/common/table.h"

namespace qm::cli {
namespace {

std::string job_command(std::string_view verb, const Job& job, std::string_view manager) {
    return fmt::format("qmreroute {} {} -m {}", verb, job.number, shell_quoted(manager));
}

std::string destination_phrase(const Job& job) {
    if (job.destination == "original") return "their original destinations";
    return job.destination == "sender" ? "their senders" : job.destination;
}

void tell_unmoved(const UnmovedMessages& those, const Job& job) {
    const std::string bound = those.destination.queue.empty() ? "" : " for " + to_string(those.destination);
    const std::string which =
        those.count == 0
            ? ""
            : fmt::format("{}{} not moved from {}: ", counted(those.count, "message"), bound, job.source);
    warn(fmt::format("{}{}{}{}", which, those.cause().summary(), those.cure.empty() ? "" : "\n", those.cure));
}

/// For a job that has not ended.
Exit tell_next_step(const JobReport& report, std::string_view manager) {
    const Job& job = report.job;
    if (job.state == JobState::waiting)
        note(fmt::format("job {} is waiting: {}\nA later command finishes it, such as qmchannel run -m {}",
                         job.number, job.waiting_for, shell_quoted(manager)));
    if (job.state == JobState::waiting && job.undoing)
        say(fmt::format("Then see what is left to bring back: {}", job_command("undo", job, manager)));
    if (job.state == JobState::interrupted)
        note(fmt::format(
            "job {} is interrupted, and keeps what it has borrowed.\nFinish it: {}\nOr give it up: {}",
            job.number, job_command("resume", job, manager), job_command("undo", job, manager)));
    const bool all_sent = job.state == JobState::waiting && job.moved == job.selected && !job.undoing;
    return all_sent ? Exit::done : Exit::partly_done;
}

Exit exit_after(const JobReport& report, Exit otherwise) {
    if (!report.failure) return otherwise;
    cli::report(*report.failure);
    return report.failure->exit();
}

std::string line_to_bring_back(const Departed& those, const Job& job, std::string_view manager) {
    const Address& there = those.destination;
    std::string ids;
    for (const MessageId& id : those.ids) ids += " --id " + to_hex(id);
    const std::string feed =
        fmt::format("{} --dest {} | ", job_command("ids", job, manager), shell_quoted(to_string(there)));
    const std::string where = there.manager.empty() ? "QMGR" : shell_quoted(there.manager);
    const std::string selection = ids.empty() ? " --id -" : ids;
    if (job.copy)
        return fmt::format("{}qmget {} {}{} >/dev/null", ids.empty() ? feed : "", shell_quoted(there.queue),
                           where, selection);
    return fmt::format("{}qmreroute run {} -m {}{} --to {} --yes", ids.empty() ? feed : "",
                       shell_quoted(there.queue), where, selection,
                       shell_quoted(to_string(Address{job.source, std::string{manager}})));
}

}  // namespace

void add_unmoved(JsonLine& json, const std::vector<UnmovedMessages>& unmoved) {
    json.begin_array("failures");
    for (const UnmovedMessages& those : unmoved) {
        json.begin_object().number("count", those.count).text("destination", to_string(those.destination));
        json.number("reason", static_cast<int>(those.reason)).text("detail", those.what);
        json.text("cure", those.cure).end_object();
    }
    json.end_array();
}

void print_job_as_json(const Job& job) {
    JsonLine json;
    job.number == 0 ? json.null("job") : json.number("job", job.number);
    json.text("state", to_string(job.state)).number("moved", job.moved);
    json.text("source", job.source).text("destination", job.destination);
    json.number("selected", job.selected).number("left", job.left()).number("undone", job.undone);
    json.boolean("copy", job.copy)
        .text("user", job.user)
        .time("started", job.started)
        .time("ended", job.ended);
    if (job.state == JobState::waiting) json.text("waiting_for", job.waiting_for);
    add_unmoved(json, job.unmoved);
    json.print();
}

void print_jobs(const std::vector<Job>& jobs) {
    constexpr auto right = Table::Align::right;
    Table table{{{"JOB", right},
                 {"STATE"},
                 {"SOURCE"},
                 {"DESTINATION"},
                 {"SELECTED", right},
                 {"MOVED", right},
                 {"USER"},
                 {"STARTED"},
                 {"NOTE", Table::Align::left, true}}};
    for (const Job& job : jobs) {
        std::string remark = job.waiting_for.substr(0, job.waiting_for.find('\n'));
        if (remark.empty() && !job.unmoved.empty()) remark = job.unmoved.front().what;
        table.add({std::to_string(job.number),
                   {std::string{to_string(job.state)}, job.has_ended() ? Colour::none : Colour::yellow},
                   job.source,
                   job.destination,
                   std::to_string(job.selected),
                   std::to_string(job.moved),
                   job.user,
                   to_string(Time{std::chrono::floor<std::chrono::seconds>(job.started)}),
                   remark});
    }
    table.print();
}

Exit conclude_job(const JobReport& report, std::string_view manager) {
    const Job& job = report.job;
    if (job.number == 0) {
        note(job.selected == 0 ? fmt::format("no message on {} is selected", job.source)
                               : "nothing can be moved");
    } else {
        note(fmt::format("job {}: {} {}{} from {} to {}{}", job.number, job.copy ? "copied" : "moved",
                         job.moved == job.selected ? "" : fmt::format("{} of ", job.moved),
                         counted(job.selected, "message"), job.source, destination_phrase(job),
                         job.undone > 0 ? fmt::format("; {} undone", job.undone) : ""));
    }
    for (const UnmovedMessages& those : job.unmoved) tell_unmoved(those, job);

    if (!job.has_ended()) return exit_after(report, tell_next_step(report, manager));
    return exit_after(report, job.unmoved.empty() ? Exit::done : Exit::partly_done);
}

Exit conclude_undo(const UndoReport& report, std::string_view manager) {
    const Job& job = report.job;
    if (!job.has_ended()) return exit_after(report, tell_next_step(report, manager));
    note(job.copy ? fmt::format("job {}: removed {} that it had copied", job.number,
                                counted(report.brought_back, "message"))
                  : fmt::format("job {}: brought {} back to {}", job.number,
                                counted(report.brought_back, "message"), job.source));
    if (report.gone > 0)
        warn(fmt::format("not brought back: {} since got, claimed, moved or expired",
                         counted(report.gone, "message")));
    for (const Departed& those : report.departed) {
        note(fmt::format("{} left for {}. To {}, run there:", counted(those.count, "message"),
                         to_string(those.destination), job.copy ? "remove them" : "bring them back"));
        println("{}", printable(line_to_bring_back(those, job, manager)));
        flush();
    }

    return exit_after(report, report.gone == 0 && report.departed.empty() ? Exit::done : Exit::partly_done);
}

}  // namespace qm::cli

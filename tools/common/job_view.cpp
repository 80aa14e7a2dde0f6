#include "tools/common/job_view.h"

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "tools/common/output.h"
#include "tools/common/preview.h"
#include "tools/common/table.h"

namespace qm::cli {
namespace {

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
    warn(fmt::format("{}{}{}{}", which, those.error().summary(), those.cure.empty() ? "" : "\n", those.cure));
}

void tell_of_reroute(const Job& job) {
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
}

void tell_of_retry(const Job& job, std::string_view manager) {
    note(fmt::format("{}retried {}", job.has_ended() ? "" : "interrupted; ", counted(job.moved, "message")));
    if (job.number != 0 && job.state == JobState::done)
        say(fmt::format("  That was job {}. To take it back: {}", job.number, job.command("undo", manager)));
    for (const UnmovedMessages& those : job.unmoved) {
        // Those that were not tried have a description, and the others a cause.
        note(fmt::format("left {}{} {}", counted(those.count, "message"),
                         those.exit == Exit::partly_done ? "" : ":", those.error().summary()));
        if (!those.cure.empty()) say("  " + those.cure);
    }
}

/// For a job that has not ended.
Exit tell_next_step(const JobReport& report, std::string_view manager) {
    const Job& job = report.job;
    if (job.state == JobState::waiting)
        note(fmt::format("job {} is waiting: {}\nA later command finishes it, such as qmchannel run -m {}",
                         job.number, job.waiting_for, shell_quoted(manager)));
    if (job.state == JobState::waiting && job.undoing)
        say(fmt::format("Then see what is left to bring back: {}", job.command("undo", manager)));
    if (job.state == JobState::interrupted)
        note(fmt::format("job {} is interrupted{}.\nFinish it: {}\nOr give it up: {}", job.number,
                         job.is_retry ? "" : ", and keeps what it has borrowed",
                         job.command("resume", manager), job.command("undo", manager)));
    const bool all_sent = job.state == JobState::waiting && job.moved == job.selected && !job.undoing;
    return all_sent ? Exit::done : Exit::partly_done;
}

Exit exit_after(const JobReport& report, Exit otherwise) {
    if (!report.failure) return otherwise;
    cli::report(*report.failure);
    return report.failure->exit();
}

/// `mixed`: others went to the same place, and must go back to a different one.
std::string line_to_bring_back(const Departed& those, const Address& there, const Job& job,
                               std::string_view manager, bool mixed) {
    std::string ids;
    for (const MessageId& id : those.ids) ids += " --id " + to_hex(id);
    const std::string feed = fmt::format("{} --dest {}{} | ", job.command("ids", manager),
                                         shell_quoted(to_string(those.destination)),
                                         mixed ? " --from " + shell_quoted(to_string(those.former)) : "");
    const std::string where = there.manager.empty() ? "QMGR" : shell_quoted(there.manager);
    const std::string selection = ids.empty() ? " --id -" : ids;
    if (job.copy)
        return fmt::format("{}qmget {} {}{} >/dev/null", ids.empty() ? feed : "", shell_quoted(there.queue),
                           where, selection);
    return fmt::format("{}qmreroute run {} -m {}{} --to {} --yes", ids.empty() ? feed : "",
                       shell_quoted(there.queue), where, selection, shell_quoted(to_string(those.former)));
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
    json.text("kind", job.kind())
        .boolean("copy", job.copy)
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
                 {.heading = "USER", .fit = Table::Fit::spare},
                 {.heading = "STARTED", .fit = Table::Fit::spare},
                 {"NOTE", Table::Align::left, true, Table::Fit::prose}}};
    for (const Job& job : jobs) {
        std::string remark = job.waiting_for.substr(0, job.waiting_for.find('\n'));
        if (remark.empty() && !job.unmoved.empty()) remark = job.unmoved.front().what;
        if (job.is_retry) remark.insert(0, remark.empty() ? "retry" : "retry; ");
        table.add({std::to_string(job.number),
                   {std::string{to_string(job.state)}, job.has_ended() ? Colour::none : Colour::yellow},
                   job.source,
                   job.destination,
                   std::to_string(job.selected),
                   std::to_string(job.moved),
                   job.user,
                   {to_string(Time{std::chrono::floor<std::chrono::seconds>(job.started)}), Colour::none,
                    time_cell(job.started).brief},
                   remark});
    }
    table.print();
}

Exit conclude_job(const JobReport& report, std::string_view manager) {
    const Job& job = report.job;
    job.is_retry ? tell_of_retry(job, manager) : tell_of_reroute(job);
    const auto [dead_lettered, discarded] = report.casualties;
    if (dead_lettered > 0)
        warn(fmt::format(
            "{} of them {} dead-lettered on the way\nTo see where, and why: qmdlq summary --all-managers",
            dead_lettered, dead_lettered == 1 ? "was" : "were"));
    if (discarded > 0)
        warn(fmt::format("{} of them {} refused on the way and discarded, as their report options ask",
                         discarded, discarded == 1 ? "was" : "were"));
    const Exit next_step = job.has_ended() ? Exit::done : tell_next_step(report, manager);
    const bool partly =
        dead_lettered + discarded > 0 || report.has_dead_copies || (job.has_ended() && !job.unmoved.empty());
    return exit_after(report, partly ? Exit::partly_done : next_step);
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
    if (report.published > 0)
        warn(fmt::format("not brought back: {} published, whose subscribers keep their copies",
                         counted(report.published, "message")));
    for (const Departed& those : report.departed) {
        if (those.former == those.destination && !job.copy) {
            note(fmt::format("{} left for {}, as they would have without the job",
                             counted(those.count, "message"), to_string(those.former)));
            continue;
        }
        const bool mixed = std::ranges::count(report.departed, those.destination, &Departed::destination) > 1;
        note(fmt::format("{} left for {}. To {}, run there:", counted(those.count, "message"),
                         to_string(those.destination), job.copy ? "remove them" : "bring them back"));
        for (const Address& there : those.places)
            println("{}", printable(line_to_bring_back(those, there, job, manager, mixed)));
        flush();
        if (those.places.size() > 1) note("each member has only some of them, and exits 1 for the other ids");
        if (those.lost_headers)
            note("they will come back without their dead-letter headers, so another retry needs --to");
    }

    return exit_after(report, report.gone + report.published == 0 && report.departed.empty()
                                  ? Exit::done
                                  : Exit::partly_done);
}

}  // namespace qm::cli

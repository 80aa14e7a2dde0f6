#include "tools/common/retrying.h"

#include "libqm/base/text.h"
#include "tools/common/interrupt.h"
#include "tools/common/job_view.h"
#include "tools/common/json.h"
#include "tools/common/output.h"
#include "tools/common/progress.h"
#include "tools/common/table.h"

namespace qm::cli {
namespace {

constexpr std::size_t max_refusals_told = 10;

void tell_of_refusals(const MoveTally& tally) {
    std::uint64_t untold = tally.refused();
    for (const UnmovedMessages& refusal :
         std::span{tally.refusals}.first(std::min(tally.refusals.size(), max_refusals_told))) {
        note(fmt::format("left {}: {}", counted(refusal.count, "message"), refusal.error().summary()));
        if (!refusal.error().cure().empty()) say("  " + refusal.error().cure());
        untold -= refusal.count;
    }
    if (untold > 0)
        note(fmt::format("left {} for other destinations: see qmdlq list", counted(untold, "message")));
}

void tell_of_untried(std::uint64_t count, std::string_view which) {
    if (count > 0) note(fmt::format("would leave {} {}", counted(count, "message"), which));
}

void print_route_json(JsonLine& json, const RetryRoute& route) {
    json.text("dest_queue", route.destination.queue).text("dest_qmgr", route.destination.manager);
    json.text("target_queue", route.target.queue).text("target_qmgr", route.target.manager);
    json.number("accepted", route.accepted)
        .number("refused", route.refused)
        .number("undelivered", route.undelivered)
        .begin_array("steps");
    for (const std::string& step : route.steps) json.text({}, step);
    json.end_array();
    if (route.refusal)
        json.number("reason", static_cast<std::int32_t>(route.refusal->reason()))
            .text("detail", route.refusal->what());
    json.print();
}

}  // namespace

int move_dead_letters(const FailedMessages& messages, std::string_view done, const Forwarding& forwarding,
                      const std::function<MoveTally(const Pace&)>& move) {
    Progress progress{std::string{done}, is_terminal(Stream::error) ? messages.count() : 0};
    MoveTally tally;
    const auto tell_count = [&] {
        progress.clear();
        note(fmt::format("{}{} {}", tally.interrupted ? "interrupted; " : "", done,
                         counted(tally.moved, "message")));
    };
    const auto after_step = [&](const MoveTally& so_far) {
        tally.moved = so_far.moved;

        progress.update(so_far.moved + so_far.left + so_far.refused());
    };
    forwarding.apply_to(messages.manager());
    catch_interrupts();
    try {
        tally = move({.progress = after_step, .cancelled = interrupted});
    } catch (const std::exception&) {
        if (tally.moved > 0) tell_count();
        throw;
    }
    tell_count();
    tell_of_refusals(tally);
    if (tally.interrupted) return status(Exit::partly_done);
    release_interrupts();
    forwarding.confirm(messages.manager());
    return status(tally.refusals.empty() ? Exit::done : Exit::partly_done);
}

int retry_and_report(const FailedMessages& messages, const RetryOptions& options,
                     const Forwarding& forwarding, bool as_json) {
    std::optional<Progress> bar;
    const auto show = [&](const Job& job) {
        (bar ? *bar : bar.emplace("retried", job.selected)).update(job.moved + job.left());
    };
    forwarding.apply_to(messages.manager());
    catch_interrupts();
    const JobReport report = retry(messages, options, {.progress = show, .cancelled = interrupted});
    bar.reset();
    const Exit exit = conclude_job(report, messages.manager().name());
    if (as_json) print_job_as_json(report.job);
    if (!report.job.has_ended()) return status(exit);
    release_interrupts();
    forwarding.confirm(messages.manager());
    return status(exit);
}

int print_retry_plan(const FailedMessages& messages, const RetryOptions& options, bool as_json) {
    const RetryPlan plan = plan_retry(messages, options);
    Table table{{{"RETRY", Table::Align::right},
                 {"STAY", Table::Align::right},
                 {"DESTINATION"},
                 {"TARGET"},
                 {.heading = "THROUGH", .optional = true, .fit = Table::Fit::prose},
                 {.heading = "BECAUSE", .optional = true, .fit = Table::Fit::prose}}};
    JsonLine json;
    std::uint64_t accepted = 0;
    std::uint64_t refused = 0;
    for (const RetryRoute& route : plan.routes) {
        accepted += route.accepted;
        refused += route.refused;
        if (as_json) {
            print_route_json(json, route);
            continue;
        }
        table.add({fmt::to_string(route.accepted),
                   fmt::to_string(route.refused),
                   to_string(route.destination),
                   {to_string(route.target), Colour::cyan},
                   fmt::format("{}", fmt::join(route.steps, "; ")),
                   {route.refusal ? route.refusal->summary() : "", Colour::red}});
    }
    table.print();
    flush();
    note("would retry " + counted(accepted, "message"));
    for (const RetryRoute& route : plan.routes)
        if (route.mishap)
            warn(fmt::format("{} would not get to {}: {}\n{}", counted(route.undelivered, "message"),
                             to_string(route.target), route.mishap->summary(), route.mishap->cure()));
    if (plan.warning_about_copies) warn(*plan.warning_about_copies);
    if (refused > 0)
        note(fmt::format("would leave {} that cannot be delivered", counted(refused, "message")));
    tell_of_untried(plan.untried.out_of_retries, Untried::out_of_retries_text);
    tell_of_untried(plan.untried.without_header, Untried::without_header_text);
    return status(accepted == 0 && refused > 0 ? Exit::partly_done : Exit::done);
}

}  // namespace qm::cli

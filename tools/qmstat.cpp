
#include <algorithm>

#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "tools/common/manager_option.h"
#include "tools/common/output.h"
#include "tools/qmstat/views.h"

using namespace qm;
using namespace qm::cli;

namespace {

constexpr int trouble_found = 1;

class Stat {
public:
    explicit Stat(Command& command);
    [[nodiscard]] int run() const;

private:
    [[nodiscard]] std::vector<Overview> look() const {
        return overviews(Home::from_environment(), manager_.name(), options_);
    }

    ManagerOption manager_;
    OverviewOptions options_;
    bool trouble_ = false, watch_ = false, json_ = false, prometheus_ = false;
    std::optional<Duration> interval_;
    std::optional<std::int64_t> count_;
};

Stat::Stat(Command& command) {
    manager_.add_to(command);
    command.flag("-a,--all", options_.empty_system_queues, "Show the empty SYSTEM queues too.");
    command.option(
        "--max-age", "AGE", [this](const std::string& age) { options_.max_age = parse_duration(age); },
        "Call a message trouble if it was put this long ago, such as 15m.");
    command
        .option("--need-consumer", "QUEUE", options_.consumed,
                "Call it trouble if no process is getting from this queue. It takes * and ?, and may "
                "be repeated.")
        .completes(Completion::queue);
    exclusive(
        {&command.flag("--json", json_,
                       "A line of JSON for each trouble, manager, queue, channel, task and relay."),
         &command.flag("--trouble", trouble_, "Only the trouble, and exit 1 if there is any: for cron."),
         &command.flag("--prometheus", prometheus_, "Metrics, for node_exporter's textfile collector."),
         &command.flag("-w,--watch", watch_, "Look again and again, and show rates. q quits.")});
    command.option(
        "--interval", "TIME", [this](const std::string& time) { interval_ = parse_duration(time); },
        "With --watch: the pause between looks, at least 100ms. Default 2s.");
    command.option(
        "-n,--count", "COUNT",
        [this](const std::string& count) { count_ = parse_number("--count", count, 1); },
        "With --watch: end after this many looks.");
}

int Stat::run() const {
    if (!watch_ && (interval_ || count_)) throw Error{Exit::usage, "--interval and --count need --watch"};
    if (watch_) {
        const Duration interval = interval_.value_or(std::chrono::seconds{2});
        if (interval < std::chrono::milliseconds{100})
            throw Error{Exit::usage, "--interval must be at least 100ms"};
        watch([this] { return look(); }, interval, count_);
        return status(Exit::done);
    }
    const std::vector<Overview> views = look();
    if (views.empty())
        note(fmt::format("QM_HOME {} has no manager", Home::from_environment().path().native()));
    bool all_named = true;
    for (const std::string& pattern : options_.consumed) {
        if (std::ranges::any_of(
                views, [&](const Overview& view) { return view.matched_patterns.contains(pattern); }))
            continue;
        warn(fmt::format("--need-consumer {} names no local queue", printable(pattern)));
        all_named = false;
    }
    if (trouble_)
        return print_concerns(views) || views.empty() || !all_named ? trouble_found : status(Exit::done);
    if (prometheus_) {
        print_metrics(views);
        return status(Exit::done);
    }
    json_ ? print_overview_json(views) : print_tables(views);
    return status(std::ranges::count(views, Overview::State::unreadable, &Overview::state) > 0
                      ? Exit::partly_done
                      : Exit::done);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmstat", "show managers, queues, channels and tasks, with trouble first"};
    command
        .describe(
            "Shows what needs an operator, with its cure, and then the managers, their local queues from the "
            "fullest down, their channels, their routing tasks and the relay. Without -m it covers every "
            "manager in QM_HOME. It needs dsp on each.\n\n"
            "Trouble is a stalled channel or task, a stopped task that has missed messages, an interrupted "
            "job, a relay that is failing or silent, a dead letter on any queue, a dead-letter queue that "
            "cannot be used, a queue that is damaged or 80% full, and messages that wait for a channel which "
            "does not run. It changes the exit status only with --trouble.")
        .example("See everything", "qmstat")
        .example("Watch one manager for ten seconds", "qmstat -m QM1 --watch --interval 1s -n 10")
        .example("List the queues that hold messages",
                 "qmstat --json | jq -r 'select(.type == \"queue\" and .depth > 0) | .name'")
        .example("Have cron mail any trouble", "qmstat --trouble --max-age 1h --need-consumer 'ORDERS.*'")
        .example("Write metrics from cron", "qmstat --prometheus >qmkit.tmp && mv qmkit.tmp qmkit.prom")
        .exits(trouble_found, "With --trouble: there is some.")
        .exits(status(Exit::partly_done),
               "Some manager could not be read. With --prometheus its qmkit_manager_up is 0 instead.");
    Stat stat{command};
    return command.action([&] { return stat.run(); }).run(argc, argv);
}

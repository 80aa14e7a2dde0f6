// Three managers on two hosts do random work under random faults, and a ledger checks every message for loss,
// repeats and order, and every report against what happened. FAULT_SEED is the first seed, and FAULT_SEEDS
// their number. With an even seed, the managers also form a cluster. With half of all seeds, they rotate
// their keys.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "libqm/base/report_options.h"
#include "libqm/channels/forward.h"
#include "libqm/channels/rotate_key.h"
#include "libqm/channels/rounds.h"
#include "libqm/dead_letters/retry.h"
#include "libqm/messages/browse.h"
#include "libqm/messages/get.h"
#include "libqm/messages/respond.h"
#include "libqm/messages/trigger_monitor.h"
#include "libqm/reroute/job.h"
#include "libqm/reroute/plan.h"
#include "libqm/transport/peers.h"
#include "libqm/transport/spool.h"
#include "storage/files/file.h"
#include "storage/model/packer.h"
#include "tests/faults/ledger.h"
#include "tests/faults/program.h"

namespace qm::faults {
namespace {

const Names simulated_managers{"A", "B", "C"};
/// B reaches C through A.
const std::vector<Hop> simulated_channels{{"A", "B"}, {"B", "A"}, {"A", "C"}, {"C", "A"}, {"C", "B"}};

struct SimulationCounts {
    int steps = 0, faults = 0, messages = 0, spread = 0, retried = 0, rerouted = 0, rotations = 0;
    int delayed = 0, replies = 0, triggered = 0;
    /// By feedback code.
    std::map<int, int> reports;
};

class Simulation {
public:
    Simulation(std::uint64_t seed, SimulationCounts& counts)
        : world_(seed),
          random_(seed),
          clustered_(seed % 2 == 0),
          rotating_(seed % 4 == 0 || seed % 4 == 3),
          counts_(counts) {}

    void run(int steps) {
        for (const std::string& manager : simulated_managers) {
            world_.create(manager);
            world_.mqsc(manager, "DEFINE QLOCAL(REPORTS)");
            world_.trigger(manager, manager == "B" ? "EVERY" : "FIRST");
        }
        for (const auto& [from, to] : simulated_channels) world_.connect(from, to);
        world_.mqsc("B", "DEFINE QREMOTE(C) RQMNAME(C) XMITQ(A)");
        if (clustered_) world_.form_cluster();
        for (int count = 0; count < steps; ++count) step();
        heal();
        if (clustered_) require_cluster_whole();
        read_reports();
        counts_.messages += ledger_.require_all_seen();
        world_.verify();
    }

    /// Everything that was done and seen, a line for each.
    [[nodiscard]] const Names& history() const { return history_; }

private:
    std::uint64_t below(std::uint64_t bound) { return random_() % bound; }
    template <class T>
    const T& one_of(const std::vector<T>& choices) {
        return choices[below(choices.size())];
    }

    void step() {
        ++counts_.steps;
        const std::uint64_t choice = below(20);
        if (rotating_ && choice == 0) trust_present_keys();
        if (choice < 3) return mishandle_post();
        if (choice < 4) return below(4) == 0 ? post_as_stranger() : jump_clock();
        using Command = void (Simulation::*)(const std::string&);
        static const std::vector<Command> commands{
            &Simulation::put,        &Simulation::put,          &Simulation::put,
            &Simulation::put,        &Simulation::get,          &Simulation::get,
            &Simulation::redefine,   &Simulation::redefine,     &Simulation::run_cron,
            &Simulation::retry_some, &Simulation::reroute_some, &Simulation::resume_jobs,
            &Simulation::put,        &Simulation::answer,       &Simulation::monitor};
        const Command command = rotating_ && below(30) == 0 ? &Simulation::rotate : one_of(commands);
        const std::string& manager = one_of(simulated_managers);
        const Fault fault =
            below(3) > 0 ? Fault{} : Fault{static_cast<Fault::Kind>(below(4) % 3), below(20 << below(5))};
        world_.arm(fault);
        std::optional<Error> error;
        try {
            (this->*command)(manager);
        } catch (const std::exception&) {
            error = current_error();
        }
        const std::size_t calls = world_.disarm().size();
        const bool struck = fault.call < calls;
        counts_.faults += struck ? 1 : 0;
        history_.push_back(
            fmt::format("  {} calls{}", calls,
                        struck ? fmt::format(", fault {} at {}", int(fault.kind), fault.call) : ""));
        if (error) note_error(*error, struck);
        if (below(struck ? 2 : 20) != 0) return;
        history_.emplace_back("power cut");
        world_.cut_power(static_cast<Cut>(below(3)), random_);
    }

    void note_error(const Error& error, bool struck) {
        history_.push_back("  " + to_string(error.reason()));
        require(error.reason() != Reason::object_damaged && error.reason() != Reason::unexpected_error &&
                    (struck || error.exit() != Exit::io_error),
                error.summary());
    }

    void put(const std::string& manager) {
        const Address to = clustered_ && below(3) > 0 ? Address{below(2) == 0 ? "IN" : "SPREAD"}
                                                      : Address{"IN", one_of(simulated_managers)};
        put_to(manager, to, 1 + below(5), below(3) == 0, below(6) == 0);
    }

    /// Half of those that ask for reports also expire.
    Descriptor asking_for_reports() {
        const Time now = storage::system().now();
        return {.expires = below(2) == 0 ? now + std::chrono::minutes{1 + below(60)} : Time{},
                .report = parse_report_options(
                    "coa-with-full-data,cod-with-full-data,expiry-with-full-data,exception-with-full-data")};
    }

    void read_reports() {
        for (const std::string& name : simulated_managers) {
            Manager manager = world_.open(name);
            Browser browser{manager, "REPORTS", {}, Bodies::wanted};
            for (Chunk chunk; !(chunk = browser.next()).empty();)
                chunk.for_each([&](const Message& report) {
                    if (report.descriptor.message_type == reply_message_type) {
                        ++counts_.replies;
                        return ledger_.see_reply(number_of(report.body), name);
                    }
                    ledger_.see_report(number_of(report.body), report.descriptor.feedback, name);
                    ++counts_.reports[report.descriptor.feedback];
                });
        }
    }

    void put_to(const std::string& manager, const Address& to, std::size_t count, bool with_reports = false,
                bool delayed = false) {
        Descriptor descriptor = with_reports ? asking_for_reports() : Descriptor{};
        descriptor.reply_to = {"REPORTS", manager};
        if (delayed) descriptor.due = storage::system().now() + std::chrono::minutes{1 + below(60)};
        Numbers messages(count);
        for (int& number : messages) {
            number = ledger_.offer({manager, to.manager.empty() ? any_member : to.manager});
            if (to.queue == "SPREAD") ledger_.detour(number);
            if (with_reports) ledger_.expect_reports(number);
            if (delayed) ledger_.delay(number, descriptor.due);
        }
        history_.push_back(fmt::format("put {} from {} to {}@{}", messages, manager, to.queue, to.manager));
        world_.put(
            manager, to, messages,
            [&, next = messages[0]]() mutable {
                ledger_.confirm(next++);
                counts_.spread += to.manager.empty() ? 1 : 0;
                counts_.delayed += delayed ? 1 : 0;
            },
            descriptor);
    }

    int see(const Message& message, const std::string& manager, Ledger::Use use) {
        const int number = number_of(message.body);
        ledger_.note_failures(number, static_cast<int>(message.descriptor.earlier_failures.size()));
        ledger_.see(number, manager, use);
        return number;
    }

    void get(const std::string& manager) { get_at_most(manager, 1 + below(12)); }

    std::size_t get_at_most(const std::string& name, std::uint64_t most) {
        Manager manager = world_.open(name);
        Getter getter{manager, "IN", {.selection = {.limit = most}}};
        const Chunk& claimed = getter.claim();
        const Numbers got = numbers_in(claimed);
        history_.push_back(fmt::format("get {} on {}", got, name));
        claimed.for_each([&](const Message& message) { see(message, name, Ledger::Use::nothing); });
        getter.settle();
        for (const int number : got) ledger_.remove(number);
        return got.size();
    }

    /// Replies to a few messages in one unit of work, which is sometimes abandoned.
    void answer(const std::string& manager) {
        const bool uses_mqi = below(2) == 0, commits = below(4) > 0;
        const std::size_t most = 1 + below(4);
        history_.push_back(fmt::format("answer on {}{}{}:", manager, uses_mqi ? " by the MQI" : "",
                                       commits ? "" : " and back out"));
        const Numbers got =
            uses_mqi ? answer_by_mqi(manager, most, commits) : answer_in_unit(manager, most, commits);
        for (const int number : commits ? got : Numbers{}) ledger_.remove(number);
    }

    Numbers answer_in_unit(const std::string& name, std::size_t most, bool commits) {
        Manager manager = world_.open(name);
        UnitOfWork unit{manager};
        Numbers got;
        while (const auto request = got.size() < most ? unit.get("IN") : std::nullopt) {
            history_.back() += fmt::format(" {}", got.emplace_back(see(*request, name, Ledger::Use::reply)));
            put_reply(unit, *request, request->body);
        }
        if (commits) unit.commit();
        return got;
    }

    Numbers answer_by_mqi(const std::string& manager, std::size_t most, bool commits) {
        Program program{world_, manager};
        Numbers got;
        while (const auto request = got.size() < most ? program.get("IN", MQGMO_SYNCPOINT) : std::nullopt) {
            history_.back() += fmt::format(" {}", got.emplace_back(request->number));
            ledger_.note_failures(request->number, std::nullopt);
            ledger_.see(request->number, manager, Ledger::Use::reply);
            program.put(request->reply_to, request->number, MQPMO_SYNCPOINT, MQPER_PERSISTENT, MQMT_REPLY);
        }
        if (commits) program.commit();
        return got;
    }

    void monitor(const std::string& manager) {
        const std::size_t most_runs = 1 + below(3);
        serve_triggers(manager, most_runs, 1 + below(4));
    }

    /// Starts up to `most_runs` programs, each of which gets up to `most` messages. Returns how many it
    /// started.
    std::size_t serve_triggers(const std::string& name, std::size_t most_runs, std::uint64_t most) {
        history_.push_back("monitor on " + name);
        Manager manager = world_.open(name);
        std::size_t runs = 0;
        for (TriggerMonitor triggers{manager, "INIT", {}, {}}; runs < most_runs && triggers.next(); ++runs) {
            require(triggers.trigger().queue == "IN", "a trigger message names another queue");
            counts_.triggered += static_cast<int>(get_at_most(name, most));
            triggers.settle();
        }
        return runs;
    }

    void redefine(const std::string& manager) {
        const auto& [from, to] = one_of(simulated_channels);
        const std::vector<Hop> changes{
            {manager, "ALTER QLOCAL(IN) PUT(DISABLED)"},
            {manager, "ALTER QLOCAL(IN) MAXDEPTH(6)"},
            {manager, "ALTER QLOCAL(IN) PUT(ENABLED) MAXDEPTH(5000)"},
            {manager, fmt::format("ALTER QLOCAL(REPORTS) PUT({})", below(2) == 0 ? "ENABLED" : "DISABLED")},
            {manager, "ALTER QMGR DEADQ(' ')"},
            {manager, "ALTER QMGR DEADQ(DLQ)"},
            {from, fmt::format("STOP CHANNEL({}.{})", from, to)},
            {from, fmt::format("START CHANNEL({}.{})", from, to)},
            {from, fmt::format("START CHANNEL({}.{})", from, to)},
            {from, fmt::format("RESET CHANNEL({}.{})", from, to)},
            {to, fmt::format("ALTER CHANNEL({}.{}) CHLTYPE(RCVR) MRRTY({})", from, to, below(2) * 10)}};
        const std::vector<Hop> cluster_changes{
            {manager, "SUSPEND QMGR CLUSTER(K)"},
            {manager, "RESUME QMGR CLUSTER(K)"},
            {manager, "REFRESH CLUSTER(K)"},
            {manager, "ALTER QLOCAL(IN) CLUSTER(' ')"},
            {manager, "ALTER QLOCAL(IN) CLUSTER(K)"},
            {manager, fmt::format("ALTER QLOCAL(IN) CLWLPRTY({})", below(2))},
            {from, fmt::format("STOP CHANNEL(TO.{})", to)},
            {from, fmt::format("START CHANNEL(TO.{})", to)},
            {from, fmt::format("START CHANNEL(TO.{})", to)}};
        const auto& [where, command] = one_of(clustered_ && below(2) == 0 ? cluster_changes : changes);
        history_.push_back(fmt::format("{} on {}", command, where));
        std::ignore = world_.try_mqsc(where, command);
    }

    void run_cron(const std::string& manager) {
        history_.push_back("run channels on " + manager);
        run_channels(world_.home(manager), {manager}, below(2) == 0 ? Timers::ignored : Timers::respected);
    }

    /// Selects the first messages of the queue by id, so that the ledger knows which may leave their path.
    Selection select_for_detour(Manager& manager, const std::string& queue, const std::string& new_end,
                                std::uint64_t most) {
        Selection selection{.ids = std::vector<MessageId>{}};
        Browser{manager, queue, {.limit = most}, Bodies::wanted}.next().for_each([&](const Message& message) {
            const bool is_answer = message.descriptor.message_type == report_message_type ||
                                   message.descriptor.message_type == reply_message_type;
            if (!is_answer || new_end.empty()) selection.ids->push_back(message.id);
            if (is_answer) return;  // It may be retried, but is never sent elsewhere.
            ledger_.detour(number_of(message.body));
            ledger_.allow_at(number_of(message.body), new_end);
            history_.back() += fmt::format(" {}", number_of(message.body));
        });
        return selection;
    }

    void retry_some(const std::string& manager) { retry_at_most(manager, 1 + below(6)); }

    std::size_t retry_at_most(const std::string& name, std::uint64_t most, const std::string& queue = "DLQ") {
        history_.push_back("retry on " + name);
        Manager manager = world_.open(name);
        const Selection selection = select_for_detour(manager, queue, "", most);
        counts_.retried +=
            static_cast<int>(retry({manager, queue, FailureState::unresolved, selection}, {}).job.moved);
        forward(manager);
        return selection.ids->size();
    }

    /// From a dead-letter queue, or from a transmission queue, whose messages may be in flight.
    void reroute_some(const std::string& to) {
        const auto& [from, peer] = one_of(simulated_channels);
        const std::string queue = below(3) == 0 ? "DLQ" : peer;
        history_.push_back(fmt::format("reroute from {} on {} to {}", queue, from, to));
        Manager manager = world_.open(from);
        const RerouteRequest request{queue,
                                     select_for_detour(manager, queue, to, 1 + below(6)),
                                     {.to = Address{"IN", to}, .merge = true}};
        counts_.rerouted += static_cast<int>(
            run_job(manager, plan_reroute(manager, request, PlanUse::running), {}).job.moved);
    }

    void resume_jobs(const std::string& name) {
        history_.push_back("resume on " + name);
        Manager manager = world_.open(name);
        for (const Job& job : list_jobs(manager))
            if (!job.has_ended()) resume_job(manager, job.number, {});
    }

    void jump_clock() {
        const std::chrono::seconds by{static_cast<std::int64_t>(below(7200)) - 2400};
        history_.push_back(fmt::format("clock {:+} s", by.count()));
        world_.move_clock(by);
    }

    /// Files are lost, delayed, repeated, cut short and damaged, and arrive under names in no order.
    void mishandle_post() {
        history_.emplace_back("carry");
        for (const auto& [file, inbox] : world_.post()) {
            std::string bytes = storage::read_file(file).value();
            const std::uint64_t fate = below(10);
            history_.back() += fmt::format(" {}", fate);
            if (fate == 0) continue;
            storage::remove_file(file);
            if (fate == 1) continue;
            if (fate == 2) copies_.emplace_back(bytes, inbox);
            // A power cut may have left the file empty.
            if (fate == 3 && !bytes.empty()) bytes.resize(below(bytes.size()));
            if (fate == 4 && !bytes.empty()) bytes[below(bytes.size())] ^= 1;
            storage::write_file(inbox / std::to_string(random_()), bytes);
        }
        if (copies_.empty()) return;
        const auto& [bytes, inbox] = one_of(copies_);
        storage::write_file(inbox / std::to_string(random_()), bytes);
    }

    /// A well-made packet comes under a known sender's name, sealed with a key that nobody trusts.
    void post_as_stranger() {
        const auto& [from, to] = one_of(simulated_channels);
        const int number = ledger_.offer({from, "nobody"});
        history_.push_back(fmt::format("a stranger posts {} to {} as {}", number, to, from));
        Identity stranger;
        storage::system().randomize(stranger.secret_key);
        stranger.public_key = public_key_of(stranger.secret_key);
        Keyring keys{stranger};
        storage::Packer packer;
        packer.describe({.transmission = Transmission{.destination = {"IN", to}}}, {});
        packer.add(body_of(number));
        Manager receiver = world_.open(to);
        post_packet(world_.home(to), keys, own_public_key(receiver),
                    {from, to, from + "." + to, 1, Shipment{.first = 1, .count = 1, .token = new_token()}},
                    std::array{packer.take().front()});
    }

    /// The peers on the other host hear of it only later.
    void rotate(const std::string& name) {
        history_.push_back("rotate the key of " + name);
        Manager manager = world_.open(name);
        rotate_key(manager);
        ++counts_.rotations;
    }

    void trust_present_keys() {
        Manager far = world_.open("C");
        for (const char* name : {"A", "B"}) {
            Manager near = world_.open(name);
            trust(near, {"C", own_public_key(far)});
            trust(far, {name, own_public_key(near)});
        }
    }

    /// Ends every fault and obstacle, and takes all that there is.
    void heal() {
        trust_present_keys();
        for (const std::string& manager : simulated_managers)
            world_.mqsc(manager,
                        "ALTER QLOCAL(IN) PUT(ENABLED) MAXDEPTH(5000)\nALTER QMGR DEADQ(DLQ)\n"
                        "ALTER QLOCAL(REPORTS) PUT(ENABLED)");
        if (clustered_) heal_cluster();
        drain_all();
    }

    void heal_cluster() {
        for (const std::string& manager : simulated_managers) {
            world_.mqsc(manager, "ALTER QLOCAL(IN) CLUSTER(K) CLWLPRTY(0)\nRESUME QMGR CLUSTER(K)");
            for (const std::string& other : simulated_managers)
                std::ignore = world_.try_mqsc(manager, fmt::format("START CHANNEL(TO.{})", other));
        }
    }

    /// Each member has come to know of every instance, with no REFRESH asked for.
    void require_cluster_whole() {
        for (const std::string& from : simulated_managers) {
            require(world_.browse({"SYSTEM.CLUSTER.TRANSMIT.QUEUE", from}).empty(),
                    from + " never empties the cluster's transmission queue");
            put_to(from, {"SPREAD"}, 9);
            world_.settle();
            for (const std::string& to : simulated_managers)
                require(get_at_most(to, 9) > 0, fmt::format("{} gives {} no share", from, to));
        }
    }

    /// Only triggered programs get messages here, so one that is never triggered counts as lost.
    void drain_all() {
        for (int round = 0, quiet = 0; quiet < 2; ++round) {
            require(round < 20, "messages never come to rest");
            // Past any delay, however far the clock has gone back.
            world_.move_clock(std::chrono::hours{24});
            for (const auto& [from, to] : simulated_channels)
                std::ignore = world_.try_mqsc(from, fmt::format("START CHANNEL({}.{})", from, to));
            world_.settle();
            ++quiet;
            for (const std::string& manager : simulated_managers) {
                resume_jobs(manager);
                if (retry_at_most(manager, 5000, "SYSTEM.DEAD.LETTER.QUEUE") > 0) quiet = 0;
                if (retry_at_most(manager, 5000) + serve_triggers(manager, 5000, 5000) > 0) quiet = 0;
            }
        }
        for (const auto& [from, to] : simulated_channels)
            require(world_.browse({to, from}).empty(),
                    fmt::format("channel {}.{} never empties its queue", from, to));
    }

    World world_;
    Random random_;
    bool clustered_;
    bool rotating_;
    SimulationCounts& counts_;
    Ledger ledger_;
    /// Packets that the carrier may deliver again at any time, and their folders.
    std::vector<std::pair<std::string, std::filesystem::path>> copies_;
    Names history_;
};

Names simulate(std::uint64_t seed, SimulationCounts& counts) {
    Simulation simulation{seed, counts};
    std::string fault;
    try {
        simulation.run(250);
        return simulation.history();
    } catch (const Violation& violation) {
        fault = violation.what;
    } catch (const std::exception&) {
        fault = current_error().summary();
    }
    FAIL(fmt::format("{}\nFAULT_SEED={}: {}", fmt::join(simulation.history(), "\n"), seed, fault));
    return {};
}

TEST_CASE("simulation") {
    const std::uint64_t first = setting("FAULT_SEED", 1), seeds = setting("FAULT_SEEDS", 8);
    SimulationCounts counts, replay;
    for (std::uint64_t seed = first; seed < first + seeds; ++seed) {
        const Names history = simulate(seed, counts);
        // Four seeds in a row are one of each kind.
        if (seed >= first + 4) continue;
        const Names again = simulate(seed, replay);
        const auto [one, other] = std::ranges::mismatch(history, again);
        if (one != history.end() && other != again.end())
            FAIL_CHECK(fmt::format("after '{}', a replay has '{}' for '{}'",
                                   one == history.begin() ? "" : one[-1], *other, *one));
        CHECK(history.size() == again.size());
    }
    fmt::print(
        "{} seeds, {} steps, {} faults, {} messages, {} through a cluster, {} retried, {} rerouted, {} new "
        "keys\n",
        seeds, counts.steps, counts.faults, counts.messages, counts.spread, counts.retried, counts.rerouted,
        counts.rotations);
    fmt::print("{} delayed, {} replies, {} got by triggered programs\n", counts.delayed, counts.replies,
               counts.triggered);
    fmt::print("reports by feedback code: {}\n", counts.reports);
}

}  // namespace
}  // namespace qm::faults

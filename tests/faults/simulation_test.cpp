// Three managers on two hosts do random work under random faults, and a ledger checks every message for loss,
// repeats and order. FAULT_SEED is the first seed, and FAULT_SEEDS their number.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "libqm/channels/forward.h"
#include "libqm/channels/peers.h"
#include "libqm/channels/spool.h"
#include "libqm/dead_letters/retry.h"
#include "libqm/messages/browse.h"
#include "libqm/messages/get.h"
#include "libqm/reroute/job.h"
#include "libqm/reroute/plan.h"
#include "storage/files/file.h"
#include "storage/model/packer.h"
#include "tests/faults/world.h"

namespace qm::faults {
namespace {

using Names = std::vector<std::string>;
using Hop = std::pair<std::string, std::string>;

const Names simulated_managers{"A", "B", "C"};
/// B reaches C through A.
const std::vector<Hop> simulated_channels{{"A", "B"}, {"B", "A"}, {"A", "C"}, {"C", "A"}, {"C", "B"}};

/// What users were told of each message, and what follows from it.
class Ledger {
public:
    int offer(const Hop& journey) {
        entries_.push_back({journey});
        return static_cast<int>(entries_.size()) - 1;
    }
    void confirm(int number) { entries_.at(number).confirmed = true; }
    /// A retry or a reroute has been asked for, so the message may fall behind others.
    void detour(int number) { entries_.at(number).detoured = true; }
    void allow_at(int number, const std::string& manager) {
        entries_.at(number).other_ends.push_back(manager);
    }

    /// A consumer has read it. Until `remove`, it may come again.
    void see(int number, const std::string& manager) {
        Entry& entry = entries_.at(number);
        require(!entry.removed, fmt::format("message {} came twice", number));
        require(manager == entry.journey.second || std::ranges::count(entry.other_ends, manager) > 0,
                fmt::format("message {} came to {}", number, manager));
        if (std::exchange(entry.seen, true) || entry.detoured) return;
        const int previous = std::exchange(last_seen_[entry.journey], number);
        require(previous <= number, fmt::format("message {} came after {}", number, previous));
    }
    void remove(int number) { entries_.at(number).removed = true; }

    /// Returns how many were confirmed.
    [[nodiscard]] int require_all_seen() const {
        int confirmed = 0;
        for (std::size_t number = 0; number < entries_.size(); ++number) {
            require(entries_[number].seen || !entries_[number].confirmed,
                    fmt::format("message {} is lost", number));
            confirmed += entries_[number].confirmed ? 1 : 0;
        }
        return confirmed;
    }

private:
    struct Entry {
        Hop journey;
        Names other_ends;
        bool confirmed = false, detoured = false, seen = false, removed = false;
    };

    std::vector<Entry> entries_;
    std::map<Hop, int> last_seen_;
};

struct SimulationCounts {
    int steps = 0, faults = 0, messages = 0, retried = 0, rerouted = 0;
};

class Simulation {
public:
    Simulation(std::uint64_t seed, SimulationCounts& counts) : world_(seed), random_(seed), counts_(counts) {}

    void run(int steps) {
        for (const std::string& manager : simulated_managers) world_.create(manager);
        for (const auto& [from, to] : simulated_channels) world_.connect(from, to);
        world_.mqsc("B", "DEFINE QREMOTE(C) RQMNAME(C) XMITQ(A)");
        for (int count = 0; count < steps; ++count) step();
        heal();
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
        if (choice < 3) return mishandle_post();
        if (choice < 4) return below(4) == 0 ? post_as_stranger() : jump_clock();
        using Command = void (Simulation::*)(const std::string&);
        static const std::vector<Command> commands{
            &Simulation::put,        &Simulation::put,          &Simulation::put,
            &Simulation::put,        &Simulation::get,          &Simulation::get,
            &Simulation::redefine,   &Simulation::redefine,     &Simulation::run_cron,
            &Simulation::retry_some, &Simulation::reroute_some, &Simulation::resume_jobs};
        const Command command = one_of(commands);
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
        const std::string& to = one_of(simulated_managers);
        Numbers messages(1 + below(5));
        for (int& number : messages) number = ledger_.offer({manager, to});
        history_.push_back(fmt::format("put {} from {} to {}", messages, manager, to));
        world_.put(manager, {"IN", to}, messages,
                   [&, next = messages[0]]() mutable { ledger_.confirm(next++); });
    }

    void get(const std::string& manager) { get_at_most(manager, 1 + below(12)); }

    std::size_t get_at_most(const std::string& name, std::uint64_t most) {
        Manager manager = world_.open(name);
        Getter getter{manager, "IN", {.selection = {.limit = most}}};
        const Numbers got = numbers_in(getter.claim());
        history_.push_back(fmt::format("get {} on {}", got, name));
        for (const int number : got) ledger_.see(number, name);
        getter.settle();
        for (const int number : got) ledger_.remove(number);
        return got.size();
    }

    void redefine(const std::string& manager) {
        const auto& [from, to] = one_of(simulated_channels);
        const std::vector<Hop> changes{
            {manager, "ALTER QLOCAL(IN) PUT(DISABLED)"},
            {manager, "ALTER QLOCAL(IN) MAXDEPTH(6)"},
            {manager, "ALTER QLOCAL(IN) PUT(ENABLED) MAXDEPTH(5000)"},
            {manager, "ALTER QMGR DEADQ(' ')"},
            {manager, "ALTER QMGR DEADQ(DLQ)"},
            {from, fmt::format("STOP CHANNEL({}.{})", from, to)},
            {from, fmt::format("START CHANNEL({}.{})", from, to)},
            {from, fmt::format("START CHANNEL({}.{})", from, to)},
            {from, fmt::format("RESET CHANNEL({}.{})", from, to)},
            {to, fmt::format("ALTER CHANNEL({}.{}) CHLTYPE(RCVR) MRRTY({})", from, to, below(2) * 10)}};
        const auto& [where, command] = one_of(changes);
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
            selection.ids->push_back(message.id);
            ledger_.detour(number_of(message.body));
            ledger_.allow_at(number_of(message.body), new_end);
            history_.back() += fmt::format(" {}", number_of(message.body));
        });
        return selection;
    }

    void retry_some(const std::string& manager) { retry_at_most(manager, 1 + below(6)); }

    std::size_t retry_at_most(const std::string& name, std::uint64_t most) {
        history_.push_back("retry on " + name);
        Manager manager = world_.open(name);
        const Selection selection = select_for_detour(manager, "DLQ", "", most);
        counts_.retried +=
            static_cast<int>(retry({manager, "DLQ", FailureState::unresolved, selection}, {}).moved);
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
            if (fate == 3) bytes.resize(below(bytes.size()));
            if (fate == 4) bytes[below(bytes.size())] ^= 1;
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
                    packer.take());
    }

    /// Ends every fault and obstacle, and takes all that there is.
    void heal() {
        for (const std::string& manager : simulated_managers)
            world_.mqsc(manager, "ALTER QLOCAL(IN) PUT(ENABLED) MAXDEPTH(5000)\nALTER QMGR DEADQ(DLQ)");
        for (int round = 0, quiet = 0; quiet < 2; ++round) {
            require(round < 20, "messages never come to rest");
            world_.move_clock(std::chrono::hours{1});
            for (const auto& [from, to] : simulated_channels)
                std::ignore = world_.try_mqsc(from, fmt::format("START CHANNEL({}.{})", from, to));
            world_.settle();
            ++quiet;
            for (const std::string& manager : simulated_managers) {
                resume_jobs(manager);
                if (retry_at_most(manager, 5000) + get_at_most(manager, 5000) > 0) quiet = 0;
            }
        }
        for (const auto& [from, to] : simulated_channels)
            require(world_.browse({to, from}).empty(),
                    fmt::format("channel {}.{} never empties its queue", from, to));
    }

    World world_;
    Random random_;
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
    const Names history = simulate(first, counts);
    const bool replays_exactly = history == simulate(first, replay);
    CHECK(replays_exactly);
    for (std::uint64_t seed = first + 1; seed < first + seeds; ++seed) simulate(seed, counts);
    fmt::print("{} seeds, {} steps, {} faults, {} messages, {} retried, {} rerouted\n", seeds, counts.steps,
               counts.faults, counts.messages, counts.retried, counts.rerouted);
}

}  // namespace
}  // namespace qm::faults

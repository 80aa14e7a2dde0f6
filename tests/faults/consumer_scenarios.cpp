// The jobs that take messages, and what they make of them.

#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <set>

#include "libqm/base/report_options.h"
#include "libqm/formats/message_folder.h"
#include "libqm/messages/get.h"
#include "libqm/messages/move.h"
#include "libqm/messages/respond.h"
#include "libqm/messages/trigger_monitor.h"
#include "libqm/messages/unit_of_work.h"
#include "storage/files/file.h"
#include "tests/faults/program.h"
#include "tests/faults/scenarios.h"

namespace qm::faults {
namespace {

using namespace std::chrono_literals;

const Address out_a{"DLQ", "A"};

std::set<int> saved_numbers(World& world) {
    std::set<int> saved;
    for (const std::string& name : storage::list_folder(world.folder() / "got"))
        saved.insert(number_of(storage::read_file(world.folder() / "got" / name).value()));
    return saved;
}

Scenario get_scenario() {
    return {.name = "get",
            .queues = {in_a},
            .prepare = a_dozen_messages,
            .run =
                [](World& world, int& confirmed) {
                    Manager manager = world.open("A");
                    Getter getter{manager, "IN", {.selection = {.limit = 4}, .at_once = 2}};
                    MessageFolder folder{world.folder() / "got"};
                    for (const Chunk* chunk = nullptr; !(chunk = &getter.claim())->empty(); confirmed += 2) {
                        std::ignore = folder.save(*chunk);
                        getter.settle();
                    }
                },
            .is_right =
                [](World& world, const Holdings& held, const Told& told) {
                    const std::set<int> saved = saved_numbers(world);
                    const int gone = dozen - static_cast<int>(held[0].size());
                    return held[0] == numbers(gone, dozen) && as_told(gone, told) &&
                           std::ranges::includes(saved, numbers(0, gone));
                }};
}

/// While it lives no thread can start, as no stack can be had.
class NoThreads {
public:
    NoThreads() {
        ::pthread_getattr_default_np(&usual_);
        pthread_attr_t impossible;
        ::pthread_attr_init(&impossible);
        ::pthread_attr_setstacksize(&impossible, std::size_t{1} << 60);
        ::pthread_setattr_default_np(&impossible);
        ::pthread_attr_destroy(&impossible);
    }
    NoThreads(const NoThreads&) = delete;
    NoThreads& operator=(const NoThreads&) = delete;
    ~NoThreads() {
        ::pthread_setattr_default_np(&usual_);
        ::pthread_attr_destroy(&usual_);
    }

private:
    pthread_attr_t usual_{};
};

/// A get saves one chunk while its second thread settles the last and claims the next. Either may come first.
/// With no thread to be had, the getter does that thread's work before each save.
Scenario threaded_get_scenario(bool saves_first) {
    constexpr int per_chunk = 3;
    const auto run = [=](World& world, int& confirmed) {
        std::optional<NoThreads> no_threads;
        if (!saves_first) no_threads.emplace();
        Manager manager = world.open("A");
        // The getter asks this after each chunk, when its second thread is idle.
        const auto hold_next = [&] { return world.hold_other_threads(true), false; };
        Getter getter{manager, "IN", {.at_once = per_chunk, .cancelled = hold_next, .reads_ahead = true}};
        MessageFolder folder{world.folder() / "got"};
        getter.drain([&](const Chunk& chunk) {
            const auto release = [](World* held) { held->hold_other_threads(false); };
            const std::unique_ptr<World, decltype(release)> at_the_end{&world, release};
            std::ignore = folder.save(chunk);
            return Delivered{chunk.size(), per_chunk, true};
        });
        confirmed = dozen;
    };
    return {.name = saves_first ? "threaded get that saves first" : "threaded get that settles first",
            .queues = {in_a},
            .prepare = a_dozen_messages,
            .run = run,
            .is_right =
                [](World& world, const Holdings& held, const Told& told) {
                    const std::set<int> saved = saved_numbers(world);
                    const int gone = dozen - static_cast<int>(held[0].size());
                    return held[0] == numbers(gone, dozen) && gone >= told.confirmed &&
                           std::ranges::includes(saved, numbers(0, gone)) &&
                           std::ssize(saved) <= gone + 2 * per_chunk;
                },
            .stride = 3};
}

constexpr int per_unit = 4;

/// Three units of work, each of which gets four messages and puts them on another queue.
Scenario unit_scenario() {
    return {.name = "unit of work",
            .queues = {out_a, in_a},
            .prepare = a_dozen_messages,
            .run =
                [](World& world, int& confirmed) {
                    Manager manager = world.open("A");
                    UnitOfWork unit{manager};
                    while (const auto message = unit.get(in_a.queue)) {
                        unit.put(out_a, message->body);
                        if (unit.size() < 2 * per_unit) continue;
                        unit.commit();
                        confirmed += per_unit;
                    }
                },
            .is_right =
                [](World& world, const Holdings& held, const Told& told) {
                    return held[0].size() % per_unit == 0 && moved(world, held, told);
                }};
}

/// The same through the MQI.
Scenario mqi_unit_scenario() {
    Scenario scenario = unit_scenario();
    scenario.name = "MQI unit of work";
    scenario.run = [](World& world, int& confirmed) {
        Program program{world, "A"};
        for (; confirmed < 2 * per_unit; confirmed += per_unit) {
            for (int count = 0; count < per_unit; ++count)
                program.put(out_a, program.get("IN", MQGMO_SYNCPOINT).value().number, MQPMO_SYNCPOINT);
            program.commit();
        }
    };
    scenario.stride = 2;
    return scenario;
}

/// A persistent message is safe when its put returns, and any other when MQDISC does.
Scenario mqi_put_scenario() {
    return {.name = "MQI put",
            .queues = {in_a},
            .prepare = [](World& world) { world.create("A"); },
            .run =
                [](World& world, int& confirmed) {
                    Program program{world, "A"};
                    for (; confirmed < 2; ++confirmed) program.put(in_a, confirmed, MQPMO_NO_SYNCPOINT);
                    program.put(in_a, confirmed, MQPMO_NO_SYNCPOINT, MQPER_NOT_PERSISTENT);
                    program.disconnect();
                    ++confirmed;
                },
            .is_right =
                [](World& world, const Holdings& held, const Told& told) {
                    return arrived(world, held, {told.confirmed, told.exactly && told.confirmed < 2});
                }};
}

/// Outside a unit of work, a message that a program has got never comes again. One may be lost with the
/// program that was about to be given it.
Scenario mqi_get_scenario() {
    return {.name = "MQI get",
            .queues = {in_a},
            .prepare =
                [](World& world) {
                    world.create("A");
                    world.put("A", in_a, numbers(0, dozen), {}, {.persistence = MQPER_PERSISTENT});
                },
            .run =
                [](World& world, int& confirmed) {
                    Program program{world, "A"};
                    for (; confirmed < 2 && !world.has_killed(); confirmed += world.has_killed() ? 0 : 1)
                        program.get("IN", MQGMO_NO_SYNCPOINT).value();
                },
            .is_right =
                [](World& /*world*/, const Holdings& held, const Told& told) {
                    const int gone = dozen - static_cast<int>(held[0].size());
                    return held[0] == numbers(gone, dozen) && as_told(gone, told) &&
                           gone <= told.confirmed + 1;
                }};
}

/// As `qmget --exec --reply`, for a requester on another manager.
Scenario reply_scenario() {
    return {.name = "reply",
            .queues = {{"IN", "B"}, in_a, {"B", "A"}},
            .prepare =
                [](World& world) {
                    two_managers(world, "B");
                    world.put("A", in_a, numbers(0, dozen), {}, {.reply_to = {"IN", "B"}});
                },
            .run =
                [](World& world, int& confirmed) {
                    Manager manager = world.open("A");
                    Getter worker{manager, "IN", {.at_once = 1, .from_head = true, .is_worker = true}};
                    for (; confirmed < 2; ++confirmed) {
                        const Chunk& request = worker.claim();
                        UnitOfWork unit{manager};
                        put_reply(unit, first_message(request), first_message(request).body);
                        unit.take(request);
                        unit.commit();
                    }
                },
            .is_right = moved,
            .stride = 3};
}

/// How many messages a get could have now. It leaves them.
std::size_t count_due(World& world) {
    Manager manager = world.open("A");
    return Getter{manager, "IN", {}}.claim().size();
}

Scenario delay_scenario() {
    return {.name = "delayed put",
            .queues = {in_a},
            .prepare = [](World& world) { world.create("A"); },
            .run =
                [](World& world, int& confirmed) {
                    world.put("A", in_a, numbers(0, dozen), [&] { ++confirmed; },
                              {.due = storage::system().now() + 1h});
                },
            .take_up =
                [](World& world, const Told& /*told*/) {
                    require(count_due(world) == 0, "a message can be got before it is due");
                    world.move_clock(2h);
                },
            .is_right = arrived};
}

/// A worker fails on two messages, each of which is then delayed.
Scenario backout_scenario() {
    return {.name = "backout",
            .queues = {in_a},
            .prepare = a_dozen_messages,
            .run =
                [](World& world, int& confirmed) {
                    Manager manager = world.open("A");
                    Getter worker{manager, "IN", {.at_once = 1, .from_head = true, .is_worker = true}};
                    for (; confirmed < 2; ++confirmed) {
                        worker.claim();
                        worker.back_out("it failed", {1h, 1h});
                    }
                },
            .take_up =
                [](World& world, const Told& told) {
                    require(as_told(dozen - count_due(world), told), "a delay is not as the worker was told");
                    world.move_clock(2h);
                },
            .is_right =
                [](World& world, const Holdings& held, const Told& /*told*/) {
                    return arrived(world, held, {dozen, true});
                }};
}

/// As `runmqtrm --once`. The program that it starts moves one message, but the first `idle_runs` move none.
void run_monitor(World& world, int idle_runs = 0) {
    Manager monitored = world.open("A");
    for (TriggerMonitor monitor{monitored, "INIT", {}, {}}; monitor.next(); monitor.settle()) {
        if (idle_runs-- > 0) continue;
        Manager manager = world.open("A");
        UnitOfWork unit{manager};
        if (const auto message = unit.get(monitor.trigger().queue)) unit.put(out_a, message->body);
        unit.commit();
    }
}

/// However its put, its monitor or its program ends, the next monitors start a program for each message.
Scenario trigger_scenario() {
    return {.name = "trigger",
            .queues = {out_a, in_a},
            .prepare =
                [](World& world) {
                    world.create("A");
                    world.trigger("A", "EVERY");
                },
            .run =
                [](World& world, int& confirmed) {
                    Manager manager = world.open("A");
                    // With this open, the put makes the trigger messages.
                    const Getter listening{manager, "INIT", {}};
                    world.put("A", in_a, numbers(0, 2), [&] { ++confirmed; });
                    run_monitor(world, 1);
                },
            .take_up =
                [](World& world, const Told& /*told*/) {
                    // The first may find only the trigger message of a program that has done its work.
                    run_monitor(world);
                    run_monitor(world);
                },
            .is_right = arrived,
            .stride = 3};
}

/// Each report has its message's body.
Descriptor reporting(std::string_view kind, Time expires = {}) {
    return {.expires = expires,
            .reply_to = out_a,
            .report = parse_report_options(fmt::format("{}-with-full-data", kind))};
}

/// A later move makes no second report.
Scenario arrival_report_scenario() {
    return {
        .name = "arrival report",
        .queues = {in_a, out_a},
        .prepare =
            [](World& world) {
                world.create("A");
                world.mqsc("A", "DEFINE QLOCAL(FIRST)");
            },
        .run =
            [](World& world, int& confirmed) {
                world.put(
                    "A", {"FIRST"}, numbers(0, dozen), [&] { ++confirmed; }, reporting("coa"));
            },
        .take_up =
            [](World& world, const Told& /*told*/) {
                Manager manager = world.open("A");
                move_messages(manager, {"FIRST", {}, {"IN"}});
            },
        .is_right = [](World& world, const Holdings& held,
                       const Told& told) { return held[1] == held[0] && arrived(world, {held[0]}, told); }};
}

Scenario delivery_report_scenario() {
    return {.name = "delivery report",
            .queues = {out_a, in_a},
            .prepare =
                [](World& world) {
                    world.create("A");
                    world.put("A", in_a, numbers(0, dozen), {}, reporting("cod"));
                },
            .run =
                [](World& world, int& confirmed) {
                    Manager manager = world.open("A");
                    for (Getter getter{manager, "IN", {.at_once = 4}}; confirmed < 8; confirmed += 4) {
                        getter.claim();
                        getter.settle();
                    }
                },
            .is_right = moved};
}

/// A get discards the messages, and a later commit makes their reports.
Scenario expiry_report_scenario() {
    return {.name = "expiry report",
            .queues = {out_a, in_a},
            .prepare =
                [](World& world) {
                    world.create("A");
                    world.put("A", in_a, numbers(0, dozen), {},
                              reporting("expiry", storage::system().now() + 1h));
                },
            .run =
                [](World& world, int& /*confirmed*/) {
                    Manager manager = world.open("A");
                    Getter getter{manager, "IN", {}};
                    world.move_clock(2h);
                    getter.claim();
                    std::ignore = world.browse(out_a);
                },
            .take_up = [](World& world, const Told& /*told*/) { world.move_clock(2h); },
            .is_right =
                [](World& world, const Holdings& held, const Told& /*told*/) {
                    return arrived(world, held, {dozen, true});
                }};
}

}  // namespace

std::vector<Scenario> consumer_scenarios() {
    return {get_scenario(),
            threaded_get_scenario(true),
            threaded_get_scenario(false),
            unit_scenario(),
            mqi_unit_scenario(),
            mqi_put_scenario(),
            mqi_get_scenario(),
            reply_scenario(),
            delay_scenario(),
            backout_scenario(),
            trigger_scenario(),
            arrival_report_scenario(),
            delivery_report_scenario(),
            expiry_report_scenario()};
}

}  // namespace qm::faults

#include "tests/faults/scenarios.h"

#include <algorithm>

#include "libqm/admin/life_cycle.h"
#include "libqm/channels/connection.h"
#include "libqm/dead_letters/retry.h"
#include "libqm/messages/move.h"
#include "libqm/messages/put.h"
#include "libqm/reroute/job.h"
#include "libqm/reroute/plan.h"
#include "libqm/topics/tasks.h"

namespace qm::faults {
namespace {

void one_manager(World& world) {
    world.create("A");
}

/// In two commands, so that the second finds what the first has left.
void put_a_dozen(World& world, const Address& to, int& confirmed) {
    for (const int first : {0, dozen / 2})
        world.put("A", to, numbers(first, first + dozen / 2), [&] { ++confirmed; });
}

void put_whole(World& world, PutOptions options, std::size_t length) {
    Manager manager = world.open("A");
    Putter putter{manager, in_a, std::move(options)};
    putter.overlap([&] {
        for (const int number : numbers(0, dozen)) putter.add(body_of(number, length));
    });
    putter.finish();
}

Scenario put_scenario() {
    return {.name = "put",
            .queues = {in_a},
            .prepare = one_manager,
            .run = [](World& world, int& confirmed) { put_a_dozen(world, in_a, confirmed); },
            .is_right = arrived};
}

/// A second thread makes most of its commits.
Scenario bulk_put_scenario() {
    return {.name = "bulk put",
            .queues = {in_a},
            .prepare = one_manager,
            .run =
                [](World& world, int& confirmed) {
                    put_whole(world,
                              {.on_stored = [&](const MessageId& /*id*/) { ++confirmed; },
                               .commit_weight = 100'000},
                              20'000);
                },
            .is_right = arrived,
            .stride = 3};
}

/// It stages its messages twice, and its last commit shows them.
Scenario large_atomic_put_scenario() {
    return {.name = "large atomic put",
            .queues = {in_a},
            .prepare = one_manager,
            .run =
                [](World& world, int& confirmed) {
                    put_whole(world, {.atomic = true, .commit_weight = 2 << 20}, 400'000);
                    confirmed = dozen;
                },
            .is_right =
                [](World& world, const Holdings& held, const Told& told) {
                    return held[0].size() % dozen == 0 && arrived(world, held, told);
                },
            .stride = 9};
}

Scenario dedupe_scenario() {
    const auto put = [](World& world, const auto& /*told*/) { put_whole(world, {.dedupe_key = "key"}, 0); };
    return {.name = "put with a dedupe key",
            .queues = {in_a},
            .prepare = one_manager,
            .run = put,
            .take_up = put,
            .is_right = [](World& world, const Holdings& held, const Told& /*told*/) {
                return arrived(world, held, {dozen, true});
            }};
}

Scenario move_scenario() {
    return {.name = "move",
            .queues = {{"DLQ", "A"}, in_a},
            .prepare = a_dozen_messages,
            .run =
                [](World& world, int& confirmed) {
                    Manager manager = world.open("A");
                    for (const std::uint64_t count : {5, 4})
                        confirmed +=
                            static_cast<int>(move_messages(manager, {"IN", {.limit = count}, {"DLQ"}}).moved);
                },
            .is_right = moved};
}

/// The send, the receipt and the acknowledgement, with a carrier between them if the peer is far.
Scenario channel_scenario(std::string name, const std::string& peer) {
    return {.name = std::move(name),
            .queues = {{"IN", peer}, {peer, "A"}, {"DLQ", peer}},
            .prepare = [=](World& world) { two_managers(world, peer); },
            .run =
                [=](World& world, int& confirmed) {
                    put_a_dozen(world, {"IN", peer}, confirmed);
                    for (const std::string& end : {peer, std::string{"A"}}) {
                        world.carry();
                        Manager manager = world.open(end);
                        Connection{manager}.receive();
                    }
                },
            .is_right = arrived};
}

/// Only a hint, which is not synced, tells the reader that messages wait for it on the other manager.
Scenario held_put_scenario() {
    return {.name = "put that is not forwarded",
            .queues = {{"IN", "B"}, {"B", "A"}},
            .prepare = [](World& world) { two_managers(world, "B"); },
            .run =
                [](World& world, int& confirmed) {
                    Manager manager = world.open("A");
                    Connection{manager}.hold();
                    Putter putter{manager, {"IN", "B"}, {}};
                    putter.add(body_of(0));
                    putter.finish();
                    confirmed = 1;
                },
            .take_up =
                [](World& world, const Told& told) {
                    require(std::ssize(world.browse({"IN", "B"})) >= told.confirmed,
                            "a message waits on a lost hint");
                },
            .is_right = arrived};
}

Scenario dead_letter_scenario() {
    return {.name = "dead-letter",
            .queues = {{"DLQ", "B"}, {"B", "A"}},
            .prepare = [](World& world) { two_managers(world, "B"); },
            .run =
                [](World& world, int& confirmed) {
                    world.put("A", {"MISSING", "B"}, numbers(0, dozen), [&] { ++confirmed; });
                },
            .is_right = arrived,
            .stride = 2};
}

Scenario retry_scenario() {
    return {.name = "retry",
            .queues = {{"LATE", "B"}, {"DLQ", "B"}, {"B", "A"}},
            .prepare =
                [](World& world) {
                    two_managers(world, "B");
                    world.put("A", {"LATE", "B"}, numbers(0, dozen));
                    world.mqsc("B", "DEFINE QLOCAL(LATE)");
                },
            .run =
                [](World& world, int& confirmed) {
                    Manager manager = world.open("B");
                    confirmed = static_cast<int>(
                        retry({manager, "", FailureState::unresolved, {.limit = 8}}, {}).job.moved);
                },
            .is_right = moved};
}

/// It borrows a remote queue and a channel that lead elsewhere.
Scenario reroute_scenario() {
    const auto start = [](Manager& manager) {
        const RerouteOptions options{.to = Address{"IN", "B"}, .objects = {"SPARE", "A.B", "XQ"}};
        return run_job(manager, plan_reroute(manager, {"IN", {}, options}, PlanUse::running), {});
    };
    return {.name = "reroute",
            .queues = {{"IN", "B"}, in_a, {"XQ", "A"}, {"DLQ", "A"}, {"DLQ", "B"}},
            .prepare =
                [](World& world) {
                    a_dozen_messages(world);
                    world.create("B");
                    world.mqsc("B", "DEFINE CHANNEL(A.B) CHLTYPE(RCVR) MRRTY(0)");
                    world.mqsc("A",
                               "DEFINE QLOCAL(XQ) USAGE(XMITQ)\n"
                               "DEFINE QREMOTE(SPARE) RNAME(OLD) RQMNAME(OLD) XMITQ(XQ)\n"
                               "DEFINE CHANNEL(A.B) CHLTYPE(SDR) CONNAME(OLD) XMITQ(XQ)");
                },
            .run =
                [=](World& world, int& /*confirmed*/) {
                    Manager manager = world.open("A");
                    start(manager);
                },
            .take_up =
                [=](World& world, const Told& told) {
                    Manager manager = world.open("A");
                    const std::vector<Job> jobs = list_jobs(manager);
                    const JobReport report =
                        jobs.empty() ? start(manager) : resume_job(manager, jobs[0].number, {});
                    // A job that could not read its peer has given up, and left the messages where they were.
                    if (told.lived && report.job.left() > 0) start(manager);
                    require(report.job.state == JobState::done,
                            "the reroute does not end: " + report.job.waiting_for);
                },
            .is_right =
                [](World& world, const Holdings& held, const Told& /*told*/) {
                    return arrived(world, held, {dozen, true});
                },
            .stride = 2};
}

Scenario task_scenario() {
    return {
        .name = "routing task",
        .queues = {{"IN", "B"}, {"B", "A"}, {"DLQ", "B"}},
        .prepare =
            [](World& world) {
                two_managers(world, "B");
                world.mqsc(
                    "A",
                    "DEFINE TOPIC(NEWS) TOPICSTR('news')\nDEFINE QALIAS(OUT) TARGTYPE(TOPIC) TARGET(NEWS)");
                world.mqsc("B",
                           "DEFINE TOPIC(NEWS) TOPICSTR('news')\nDEFINE SUB(ALL) TOPICSTR('news') DEST(IN)");
                Manager manager = world.open("A");
                create_task(manager, {"copy", "news", "B", "news"}, {});
            },
        .run = [](World& world,
                  int& confirmed) { world.put("A", {"OUT"}, numbers(0, dozen), [&] { ++confirmed; }); },
        .is_right = arrived};
}

/// The home is made too. The message that is put afterwards must not be lost with a folder that was never
/// synced.
Scenario create_scenario() {
    const Address queue{"SYSTEM.DEFAULT.LOCAL.QUEUE", "A"};
    return {.name = "create a manager",
            .queues = {queue},
            .prepare = [](World& /*world*/) {},
            .run =
                [](World& world, int& confirmed) {
                    create_manager(world.home("A"), "A", {});
                    confirmed = 1;
                },
            .take_up =
                [=](World& world, const Told& told) {
                    require(told.confirmed == 0 || world.home("A").has("A"), "the manager is gone");
                    if (!world.home("A").has("A")) create_manager(world.home("A"), "A", {});
                    world.put("A", queue, {0});
                    lose_unsynced(world);
                },
            .is_right = [](World& /*world*/, const Holdings& held,
                           const Told& /*told*/) { return held[0] == Numbers{0}; }};
}

}  // namespace

bool as_told(std::size_t done, const Told& told) {
    return told.exactly ? done == std::size_t(told.confirmed) : done >= std::size_t(told.confirmed);
}

bool moved(World& world, Holdings held, const Told& told) {
    if (!as_told(held[0].size(), told)) return false;
    held[0].insert(held[0].end(), held[1].begin(), held[1].end());
    held[1].clear();
    return arrived(world, held, {dozen, true});
}

void two_managers(World& world, const std::string& other) {
    world.create("A");
    world.create(other);
    world.connect("A", other);
}

bool arrived(World& /*world*/, const Holdings& held, const Told& told) {
    return held[0] == numbers(0, static_cast<int>(held[0].size())) && as_told(held[0].size(), told) &&
           std::all_of(held.begin() + 1, held.end(), std::mem_fn(&Numbers::empty));
}

void lose_unsynced(World& world) {
    Random unused{world.restarts() + 1U};
    world.cut_power(Cut::drops_all, unused);
}

void a_dozen_messages(World& world) {
    world.create("A");
    world.put("A", in_a, numbers(0, dozen));
}

std::vector<Scenario> all_scenarios() {
    std::vector<Scenario> all{put_scenario(),
                              bulk_put_scenario(),
                              large_atomic_put_scenario(),
                              dedupe_scenario(),
                              move_scenario(),
                              channel_scenario("local channel", "B"),
                              channel_scenario("carried channel", "C"),
                              dead_letter_scenario(),
                              retry_scenario(),
                              reroute_scenario(),
                              task_scenario(),
                              create_scenario(),
                              held_put_scenario()};
    std::ranges::move(consumer_scenarios(), std::back_inserter(all));
    std::ranges::move(store_scenarios(), std::back_inserter(all));
    return all;
}

}  // namespace qm::faults

#include "libqm/routing/workload.h"

#include <map>

#include "libqm/routing/round_robin.h"
#include "libqm/state/repository.h"
#include "tests/unit/scene.h"

namespace qm::test {
namespace {

using Attributes = std::vector<std::pair<std::string, std::string>>;

/// Stores the advert of a member that shares a queue Q.
void advertise(Transaction& tx, const std::string& name, const Attributes& of_channel,
               const Attributes& of_queue) {
    Object receiver{.type = ObjectType::cluster_receiver, .name = "TO." + name};
    Object queue{.type = ObjectType::local_queue, .name = "Q"};
    for (const auto& [attribute, value] : of_channel) receiver.set(attribute, value);
    for (const auto& [attribute, value] : of_queue) queue.set(attribute, value);
    store_advert(tx, {{.manager = name, .cluster = "CL", .receivers = {receiver}}, {queue}}, name);
    rebuild_roster(tx);
}

}  // namespace

TEST_CASE("the workload algorithm narrows the instances of a cluster queue in IBM's order") {
    const Scene scene;
    Manager manager = scene.create("M");
    Snapshot tx{manager};
    advertise(tx, "M", {}, {});
    const auto chosen = [&](const OpenHandle& handle = {}) {
        const Workload workload = weigh_candidates(tx, {"Q"}, nullptr, nullptr, handle).value();
        std::string names;
        for (const Candidate* one : workload.eligible()) names += one->path.manager;
        return names;
    };
    advertise(tx, "A", {}, {});
    advertise(tx, "B", {}, {});
    advertise(tx, "C", {}, {{"PUT", "DISABLED"}, {"CLWLRANK", "9"}});
    CHECK(chosen() == "AB");

    advertise(tx, "A", {}, {{"CLWLPRTY", "5"}});
    CHECK(chosen() == "A");
    CHECK(chosen({.failing = {"TO.A"}}) == "B");
    set_channel_mode(tx, "TO.A", ChannelMode::stopped);
    CHECK(chosen() == "B");
    CHECK(chosen({.bindings = {{"Q", "TO.A"}}}) == "A");

    // A rank counts before the state of a channel, and the channel's rank before the queue's.
    advertise(tx, "A", {}, {{"CLWLRANK", "5"}});
    CHECK(chosen() == "A");
    advertise(tx, "B", {{"CLWLRANK", "1"}}, {});
    CHECK(chosen() == "B");
}

TEST_CASE("instances take turns by weight, from one batch to the next") {
    const Scene scene;
    Manager manager = scene.create("M");
    Snapshot tx{manager};
    advertise(tx, "M", {}, {});
    advertise(tx, "A", {{"CLWLWGHT", "60"}}, {});
    advertise(tx, "B", {{"CLWLWGHT", "20"}}, {});
    OpenHandle handle;
    const auto shares = [&] {
        std::map<std::string, std::size_t> counts;
        const Workload workload = weigh_candidates(tx, {"Q"}, nullptr, nullptr, handle).value();
        for (int batch = 0; batch < 8; ++batch)
            for (const Share& share : deal(tx, workload, batch_of(manager, Texts(5)), handle, false))
                counts[share.candidate->path.manager] += share.slots.count();
        return counts;
    };

    SUBCASE("DEFBIND(NOTFIXED)") {
        handle.binding = Binding::not_fixed;
        CHECK(shares() == std::map<std::string, std::size_t>{{"A", 30}, {"B", 10}});
    }
    SUBCASE("DEFBIND(OPEN)") {
        CHECK(shares() == std::map<std::string, std::size_t>{{"A", 40}});
    }
}

}  // namespace qm::test

#include "libqm/delivery/mover.h"

#include "libqm/queues/queue.h"
#include "tests/unit/scene.h"

namespace qm::test {

TEST_CASE("a mover takes each message off its source only as it stores it") {
    const Scene scene;
    Manager manager = scene.create(
        "M", "DEFINE QLOCAL(FROM)\nDEFINE QLOCAL(TO)\nDEFINE QLOCAL(SMALL) MAXDEPTH(2) MAXMSGL(3)");
    put(manager, {"FROM"}, {"a", "long", "b", "c"});
    put(manager, {"FROM"}, {"z"}, {.format = "LAST"});
    Target first = Address{"SMALL"};
    MoveRules rules{.direct = [&](Transaction& /*tx*/, Descriptor& descriptor) {
        return descriptor.format == "LAST" ? Target{Address{"TO"}} : first;
    }};
    const auto run = [&](const Pace& pace = {}) {
        Snapshot tx{manager};
        Mover mover{Scan{tx, free_lanes(tx, "FROM"), {}, Scan::Purpose::take}, rules};
        tx.commit();
        mover.run(manager, pace);
        return mover;
    };

    SUBCASE("and halts at a refusal") {
        CHECK(run().halted().value().error().reason() == Reason::msg_too_big_for_q);
        CHECK(bodies(manager, "FROM") == Texts{"long", "b", "c", "z"});
        CHECK(bodies(manager, "SMALL") == Texts{"a"});
    }
    SUBCASE("or goes on with the others") {
        rules.on_refusal = MoveRules::OnRefusal::go_on;
        const MoveTally tally = run().tally();
        CHECK(tally.moved == 3);
        CHECK(tally.refusals.size() == 2);
        CHECK(bodies(manager, "FROM") == Texts{"long", "c"});
        CHECK(bodies(manager, "SMALL") == Texts{"a", "b"});
        CHECK(bodies(manager, "TO") == Texts{"z"});
    }
    SUBCASE("or copies") {
        rules.copy = true;
        first = Address{"TO"};
        CHECK(run().tally().moved == 5);
        CHECK(bodies(manager, "FROM") == bodies(manager, "TO"));
    }
    SUBCASE("or leaves those with no target") {
        first = Stay{};
        CHECK(run().tally().left == 4);
        CHECK(bodies(manager, "FROM") == Texts{"a", "long", "b", "c"});
    }
    SUBCASE("and publishes nothing to nobody") {
        first = Address{"topic://unheard"};
        CHECK(run().halted().value().error().reason() == Reason::no_subs_matched);
        CHECK(bodies(manager, "FROM").size() == 5);
    }
    SUBCASE("and does nothing once it is cancelled") {
        CHECK(run({.cancelled = [] { return true; }}).tally().interrupted);
        CHECK(bodies(manager, "FROM").size() == 5);
    }
}

}  // namespace qm::test

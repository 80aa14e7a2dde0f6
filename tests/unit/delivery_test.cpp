#include "libqm/delivery/dead_lettering.h"
#include "tests/unit/scene.h"

namespace qm::test {
namespace {

constexpr std::string_view delivery_objects = R"(
DEFINE QLOCAL(SMALL) MAXDEPTH(2) MAXMSGL(3) DEFPRTY(7)
DEFINE QLOCAL(SHUT) PUT(DISABLED)
DEFINE QLOCAL(MUST) STREAMQ(SMALL) STRMQOS(MUSTDUP)
DEFINE QLOCAL(MAY) STREAMQ(SMALL)
DEFINE QLOCAL(OTHER)
DEFINE QLOCAL(DLQ) MAXDEPTH(2)
DEFINE TOPIC(T) TOPICSTR('t') LOGAGE(0)
DEFINE QALIAS(TO.TOPIC) TARGET(T) TARGTYPE(TOPIC)
ALTER QMGR DEADQ(DLQ)
)";

}  // namespace

TEST_CASE("a delivery stores a batch's first messages, and says why not the next") {
    const Scene scene;
    Manager manager = scene.create("M", delivery_objects);
    Transaction tx{manager};
    Delivery delivery{tx};
    const auto outcome = [&](const char* queue, const Texts& texts) {
        const Outcome put = delivery.put({queue}, batch_of(manager, texts));
        return std::tuple{put.accepted, put.refused, put.refusal ? put.refusal->reason() : Reason::none};
    };

    SUBCASE("for length and depth") {
        CHECK(outcome("SMALL", {"a", "long", "long", "b"}) == std::tuple{1, 2, Reason::msg_too_big_for_q});
        CHECK(outcome("SMALL", {"b", "c", "d"}) == std::tuple{1, 2, Reason::q_full});
        CHECK(outcome("SHUT", {"a"}) == std::tuple{0, 1, Reason::put_inhibited});
        tx.commit();
        CHECK(bodies(manager, "SMALL") == Texts{"a", "b"});
        visit(manager, "SMALL", [](const Message& message) { CHECK(message.descriptor.priority == 7); });
    }
    SUBCASE("for a streaming queue that must have its copy") {
        CHECK(outcome("MUST", {"a", "b", "c"}) == std::tuple{2, 1, Reason::q_full});
        CHECK(outcome("MAY", {"d"}) == std::tuple{1, 0, Reason::none});
        tx.commit();
        CHECK(bodies(manager, "MUST") == Texts{"a", "b"});
        CHECK(bodies(manager, "SMALL") == Texts{"a", "b"});
    }
    SUBCASE("and rehearsals, nested or not, leave no trace") {
        delivery.rehearse([&] {
            CHECK(std::get<0>(outcome("SMALL", {"a"})) == 1);
            delivery.rehearse([&] { CHECK(std::get<0>(outcome("SMALL", {"b", "c"})) == 1); });
            CHECK(std::get<0>(outcome("SMALL", {"b", "c"})) == 1);
        });
        CHECK(std::get<0>(outcome("SMALL", {"x", "y"})) == 2);
        tx.commit();
        CHECK(bodies(manager, "SMALL") == Texts{"x", "y"});
    }
}

TEST_CASE("what cannot be delivered is dead-lettered, or stays") {
    const Scene scene;
    Manager manager = scene.create("M", delivery_objects);
    Batch batch = batch_of(manager, {"a", "long", "b", "c", "d"});
    DeliveryRules rules{{"SMALL"}};
    const auto deliver = [&] {
        Transaction tx{manager};
        Delivery delivery{tx};
        const auto stuck = deliver_or_dead_letter(delivery, batch, rules);
        tx.commit();
        return stuck ? stuck->cause.reason() : Reason::none;
    };

    SUBCASE("in order, until the dead-letter queue is full") {
        CHECK(deliver() == Reason::q_full);
        CHECK(bodies(manager, "SMALL") == Texts{"a", "b"});
        CHECK(bodies(manager, "DLQ") == Texts{"long", "c"});
        CHECK(batch.size() == 1);
        visit(manager, "DLQ", [](const Message& message) {
            CHECK(message.descriptor.dead_letter.value().destination == Address{"SMALL"});
        });
    }
    SUBCASE("on the backout queue first") {
        rules.dead_letters.backout_queue = "OTHER";
        CHECK(deliver() == Reason::none);
        CHECK(bodies(manager, "OTHER") == Texts{"long", "c", "d"});
    }
    SUBCASE("never on a topic, or on the queue that it is leaving") {
        rules.dead_letters = {.backout_queue = "TO.TOPIC", .source = "DLQ"};
        CHECK(deliver() == Reason::msg_too_big_for_q);
        CHECK(batch.size() == 4);
    }
    SUBCASE("not with USEDLQ(NO)") {
        rules.dead_letters.allowed = false;
        CHECK(deliver() == Reason::msg_too_big_for_q);
        CHECK(bodies(manager, "DLQ").empty());
    }
    SUBCASE("not while a full queue is waited for") {
        rules.waits = [](const Error& cause) { return is_temporary(cause.reason()); };
        CHECK(deliver() == Reason::q_full);
        CHECK(bodies(manager, "DLQ") == Texts{"long"});
        CHECK(batch.size() == 2);
    }
}

}  // namespace qm::test

#include "libqm/state/dead_letter_notice.h"
#include "libqm/transport/outbound.h"
#include "libqm/transport/receiving.h"
#include "tests/unit/scene.h"

namespace qm::test {

TEST_CASE("a receiver takes each message once, and in order") {
    using enum Receiving::Fate;
    const Scene scene;
    Manager manager = scene.create(
        "B", "DEFINE QLOCAL(Q) MAXDEPTH(4)\nDEFINE CHANNEL(C) CHLTYPE(RCVR) MRRTY(0)\nDEFINE QLOCAL(DLQ)");
    Inbound link{"C", "A"};
    const auto take = [&](std::uint64_t epoch, const std::optional<Shipment>& shipment) {
        Transaction tx{manager};
        ForwardReport report;
        const auto fate =
            Receiving{tx, link, report}.take({"A", "B", "C", epoch, shipment}, [&](std::uint64_t skip) {
                Texts texts;
                for (std::uint64_t index = skip; index < shipment->count; ++index)
                    texts.push_back(std::to_string(shipment->first + index));
                return std::vector{batch_of(manager, texts, {.transmission = Transmission{{"Q", "B"}}})};
            });
        tx.commit();
        return fate;
    };
    const Shipment first{.first = 1, .count = 2, .token = {1}};
    const Shipment second{.first = 3, .count = 3, .token = {2}, .previous = {1}};

    CHECK(take(5, second) == early);
    CHECK(take(5, first) == used);
    CHECK(take(5, first) == used);
    CHECK(link.receipt.accepted == 2);
    CHECK(bodies(manager, "Q") == Texts{"1", "2"});

    SUBCASE("closing the epoch at one that can go nowhere") {
        CHECK(take(5, second) == used);
        CHECK(link.receipt.accepted == 4);
        CHECK(link.receipt.closed);
        CHECK(link.receipt.trouble.value().reason == Reason::q_full);
    }
    SUBCASE("saying which it dead-letters") {
        define(manager, "ALTER QMGR DEADQ(DLQ)");
        CHECK(take(5, second) == used);
        CHECK(link.receipt.accepted == 5);
        CHECK(link.receipt.dead_runs == std::vector<DeadRun>{{5, 5, Reason::q_full}});
    }
    SUBCASE("going on in mid-packet after a pause") {
        define(manager, "ALTER CHANNEL(C) CHLTYPE(RCVR) MRRTY(10) MRTMR(60000)");
        CHECK(take(5, second) == held);
        CHECK_FALSE(link.receipt.closed);
        define(manager, "ALTER QLOCAL(Q) MAXDEPTH(9)");
        CHECK(take(5, second) == used);
        CHECK(bodies(manager, "Q") == Texts{"1", "2", "3", "4", "5"});
    }
    SUBCASE("and none after a recall, or of an earlier epoch") {
        take(4, second);
        take(5, std::nullopt);
        take(5, second);
        CHECK(link.receipt.closed);
        CHECK(link.receipt.accepted == 2);
    }
    SUBCASE("and knows when it has lost what it acknowledged") {
        take(5, Shipment{.first = 6, .count = 1, .token = {3}, .previous = {2}, .acknowledged = 5});
        CHECK(link.receipt.state_lost);
    }
}

TEST_CASE("a sender keeps each message until it is acknowledged") {
    const Scene scene;
    Manager manager = scene.create("A", "DEFINE QLOCAL(B) USAGE(XMITQ)");
    Outbound link{
        .channel = "C", .peer = "B", .queue = "B", .epoch = 5, .open = true, .unacked = {{{1}, 2}, {{2}, 5}}};
    Transaction tx{manager};
    tx.store().append(link.sent_lane(), batch_of(manager, {"1", "2", "3", "4", "5"}),
                      storage::Order::arrival);
    const auto in_flight_and_free = [&] {
        return std::pair{tx.store().state(link.sent_lane()).depth, tx.store().state({"B"}).depth};
    };
    using Counts = std::pair<std::uint64_t, std::uint64_t>;

    apply_receipt(tx, link, 5, {.accepted = 2, .token = {1}});
    CHECK(in_flight_and_free() == Counts{3, 0});

    SUBCASE("whatever late answers say") {
        apply_receipt(tx, link, 5, {.accepted = 1, .token = {1}});
        apply_receipt(tx, link, 4, {.accepted = 5, .token = {2}});
        CHECK(in_flight_and_free() == Counts{3, 0});
        CHECK_FALSE(link.diverged);
    }
    SUBCASE("freeing the rest once the epoch is closed") {
        apply_receipt(tx, link, 5, {.accepted = 3, .token = {2}, .closed = true});
        CHECK(in_flight_and_free() == Counts{0, 2});
        CHECK_FALSE(link.open);
    }
    SUBCASE("and stopping if the answer is about other messages") {
        apply_receipt(tx, link, 5, {.accepted = 5, .token = {9}});
        CHECK(in_flight_and_free() == Counts{3, 0});
        CHECK(link.diverged);
    }
    SUBCASE("and noting those that were dead-lettered") {
        Receipt receipt{.accepted = 5, .token = {2}, .dead_lettered = 1};
        const auto noted = [&] {
            CHECK(apply_receipt(tx, link, 5, receipt) == 1);
            return find_notice(tx, latest_notice(tx)).value().entries.at(0).slots.count();
        };
        SUBCASE("exactly") {
            receipt.add_dead_letters({4, 4, Reason::q_full});
            CHECK(noted() == 1);
        }
        SUBCASE("or all that may have been, if the peer does not say") {
            CHECK(noted() == 3);
        }
    }
}

}  // namespace qm::test

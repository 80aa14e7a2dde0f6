#include "libqm/routing/resolve.h"

#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "tests/unit/scene.h"

namespace qm::test {

TEST_CASE("resolve follows IBM's rules") {
    const Scene scene;
    Manager manager = scene.create("M", R"(
DEFINE QLOCAL(Q)
DEFINE QLOCAL(N) USAGE(XMITQ)
DEFINE QLOCAL(X) USAGE(XMITQ)
DEFINE QALIAS(A) TARGET(Q)
DEFINE QALIAS(AA) TARGET(A)
DEFINE QALIAS(BROKEN) TARGET(NONE)
DEFINE QALIAS(AR) TARGET(R)
DEFINE QREMOTE(R) RNAME(THERE) RQMNAME(N)
DEFINE QREMOTE(RX) RNAME(THERE) RQMNAME(FAR) XMITQ(X)
DEFINE QREMOTE(RQ) RNAME(THERE) RQMNAME(FAR) XMITQ(Q)
DEFINE QREMOTE(RN) RNAME(THERE) RQMNAME(FAR) XMITQ(NONE)
DEFINE QREMOTE(SELF) RNAME(' ') RQMNAME(M)
DEFINE QREMOTE(VIA) RNAME(' ') RQMNAME(N)
DEFINE QREMOTE(ROUND) RNAME(ROUND) RQMNAME(M)
DEFINE TOPIC(T) TOPICSTR('a/b')
DEFINE QALIAS(AT) TARGET(T) TARGTYPE(TOPIC)
)");
    const auto outcome = [&](std::string_view address) {
        Snapshot tx{manager};
        const Route route = resolve(tx, parse_address(address));
        if (route.failure) return std::to_string(static_cast<int>(route.failure->reason()));
        return route.queue().name + (route.onward ? " for " + to_string(*route.onward) : "");
    };

    const std::vector<std::pair<std::string, std::string>> cases{{"Q", "Q"},
                                                                 {"Q@M", "Q"},
                                                                 {"A", "Q"},
                                                                 {"Q@SELF", "Q"},
                                                                 {"R", "N for THERE@N"},
                                                                 {"AR", "N for THERE@N"},
                                                                 {"RX", "X for THERE@FAR"},
                                                                 {"ANY@N", "N for ANY@N"},
                                                                 {"ANY@VIA", "N for ANY@N"},
                                                                 {"AT", "topic://a/b"},
                                                                 {"NONE", "2085"},
                                                                 {"AA", "2001"},
                                                                 {"BROKEN", "2082"},
                                                                 {"Q@FAR", "2087"},
                                                                 {"Q@Q", "2092"},
                                                                 {"RQ", "2092"},
                                                                 {"RN", "2196"},
                                                                 {"SELF", "2184"},
                                                                 {"ROUND", "2184"}};
    for (const auto& one : cases) {
        CAPTURE(one.first);
        CHECK(outcome(one.first) == one.second);
    }

    define(manager, "ALTER QMGR DEFXMITQ(X)\nALTER QALIAS(A) GET(DISABLED)");
    CHECK(outcome("Q@FAR") == "X for Q@FAR");
    CHECK(outcome("ANY@N") == "N for ANY@N");

    Snapshot tx{manager};
    CHECK(resolve_for_input(tx, "A").name == "Q");
    CHECK(refusal_of([&] { resolve_for_get(tx, "A"); }) == Reason::get_inhibited);
    CHECK(refusal_of([&] { resolve_for_input(tx, "AR"); }) == Reason::option_not_valid_for_type);
    CHECK(refusal_of([&] { resolve_for_input(tx, "AT"); }) == Reason::option_not_valid_for_type);
}

}  // namespace qm::test

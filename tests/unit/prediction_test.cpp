#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <set>

#include "libqm/base/text.h"
#include "libqm/dead_letters/retry.h"
#include "libqm/predict/route_trace.h"
#include "libqm/reroute/job.h"
#include "libqm/reroute/plan.h"
#include "tests/unit/scene.h"

namespace qm::test {
namespace {

/// Three managers, A, B and C, with the same names defined at random on each, and channels between them.
class RandomEstate {
public:
    explicit RandomEstate(unsigned seed) : random_(seed) {
        for (const char* name : names) {
            const std::string script = definitions(name);
            scripts += fmt::format("* {}\n{}", name, script);
            static_cast<void>(scene.create(name, script));
        }
    }

    Address address() { return {queue(), one_in(2) ? "" : names.at(below(3))}; }
    std::size_t length() { return one_in(4) ? 12 : 3; }

    /// Puts dead letters on SRC, alone and in batches, and returns how many.
    std::size_t fill_source(Manager& manager) {
        std::size_t count = 0;
        for (int batch = 0; batch < 5; ++batch) {
            Texts texts(1 + below(3));
            for (std::string& text : texts) text.assign(length(), 'm');
            const Address destination = address();
            scripts += fmt::format("* for {}: {}\n", to_string(destination), fmt::join(texts, " "));
            put(manager, {"SRC"}, texts,
                {.dead_letter = DeadLetter{.reason = 2053, .destination = destination}});
            count += texts.size();
        }
        return count;
    }

    /// Lets the channels finish or give up, and takes away most of what has arrived.
    void empty_queues() {
        for (const char* name : names) {
            Manager manager = scene.open(name);
            std::string script =
                "CLEAR QLOCAL(SRC)\nCLEAR QLOCAL(DLQ)\nCLEAR QLOCAL(A)\nCLEAR QLOCAL(B)\nCLEAR QLOCAL(C)\n";
            for (const char* queue : {"Q0", "Q1", "Q2", "Q3", "Q4", "COPIES"})
                if (!one_in(4)) script += fmt::format("CLEAR QLOCAL({})\n", queue);
            run_mqsc(manager, script);  // Some of the names are not local queues.
        }
    }

    /// Subscribers' copies do not count, nor older messages that a channel has held up until now.
    std::size_t dead_letters(const std::set<MessageId>& ids) const {
        std::size_t count = 0;
        for (const char* name : names) {
            Manager manager = scene.open(name);
            visit(manager, "DLQ", [&](const Message& message) {
                if (message.descriptor.publication.subscription.empty()) count += ids.count(message.id);
            });
        }
        return count;
    }

    Scene scene;
    /// For the report of a failure.
    std::string scripts;

private:
    static constexpr std::array names{"A", "B", "C"};

    std::size_t below(std::size_t bound) { return random_() % bound; }
    bool one_in(std::size_t bound) { return below(bound) == 0; }
    std::string sometimes(std::size_t bound, const std::string& text) { return one_in(bound) ? text : ""; }
    std::string queue() { return fmt::format("Q{}", below(5)); }

    std::string limits() {
        std::string text = sometimes(2, fmt::format(" MAXDEPTH({})", below(4)));
        text += sometimes(4, " MAXMSGL(8)");
        return text + sometimes(12, " PUT(DISABLED)");
    }

    std::string queue_definition(int number) {
        const std::size_t kind = below(10);
        const std::string other = queue();
        if (kind == 0) return fmt::format("DEFINE QALIAS(Q{}) TARGET({})", number, other);
        if (kind == 1) return fmt::format("DEFINE QALIAS(Q{}) TARGET(T) TARGTYPE(TOPIC)", number);
        if (kind <= 3)
            return fmt::format("DEFINE QREMOTE(Q{}) RNAME({}) RQMNAME({})", number, other,
                               names.at(below(3)));
        std::string text = fmt::format("DEFINE QLOCAL(Q{}){}", number, limits());
        if (one_in(4)) text += " STREAMQ(COPIES)" + sometimes(2, " STRMQOS(MUSTDUP)");
        return text;
    }

    std::string definitions(const std::string& own) {
        std::string script = "DEFINE QLOCAL(SRC)\nDEFINE QLOCAL(COPIES)" + limits();
        script += "\nDEFINE QLOCAL(DLQ)" + sometimes(4, " MAXDEPTH(1)");
        script += sometimes(2, "\nALTER QMGR DEADQ(DLQ)");
        script += "\nDEFINE TOPIC(T) TOPICSTR('t')" + sometimes(2, " LOGAGE(0)");
        script += sometimes(2, "\nDEFINE SUB(S) TOPICSTR('t') DEST(COPIES)");
        for (int number = 0; number < 5; ++number) script += "\n" + queue_definition(number);
        for (const std::string peer : names) {
            if (peer == own) continue;
            script += fmt::format("\nDEFINE CHANNEL({}.{}) CHLTYPE(RCVR) MRRTY(0)", peer, own);
            script += sometimes(8, " USEDLQ(NO)");
            script += sometimes(8, " MAXMSGL(8)");
            script += fmt::format("\nDEFINE QLOCAL({}) USAGE(XMITQ)", peer) + sometimes(8, " MAXMSGL(8)");
            script +=
                fmt::format("\nDEFINE CHANNEL({0}.{1}) CHLTYPE(SDR) CONNAME('{1}') XMITQ({1})", own, peer);
            if (!one_in(8)) script += fmt::format("\nSTART CHANNEL({}.{})", own, peer);
        }
        return script + "\n";
    }

    std::mt19937 random_;
};

void check_trace(RandomEstate& estate, Manager& manager) {
    const Address address = estate.address();
    const std::size_t length = estate.length();
    CAPTURE(to_string(address));
    const std::vector<TraceEvent> events = trace_route(manager, address, length);
    const TraceEvent& end =
        *std::ranges::find_if(events, [](const TraceEvent& event) { return event.ends() && event.next; });
    CAPTURE(end.text);

    const std::string body(length, 'm');
    const Reason refusal = refusal_of([&] { put(manager, address, {body}); });
    CHECK(refusal == (end.kind == TraceEvent::Kind::refused ? end.cause.value().reason() : Reason::none));
    // A loop has no one place, and a publication is in a log.
    if (refusal != Reason::none || end.object.empty() || end.object.starts_with("topic:")) return;
    Manager holder = estate.scene.open(end.manager);
    const Reason header =
        end.kind == TraceEvent::Kind::dead_lettered ? end.cause.value().reason() : Reason::none;
    bool found = false;
    visit(holder, end.object, [&](const Message& message) {
        const auto& letter = message.descriptor.dead_letter;
        found = found || (message.body == body && (letter ? Reason{letter->reason} : Reason::none) == header);
    });
    CHECK(found);
}

void check_plan(RandomEstate& estate, Manager& manager) {
    const std::size_t count = estate.fill_source(manager);
    RerouteRequest request{.queue = "SRC", .options = {.aim = Aim::original, .scope = Scope::local}};
    const Plan plan = plan_reroute(manager, request, PlanUse::running);
    CAPTURE(plan.moving());
    if (plan.refusal || plan.proposal) return;
    std::set<MessageId> ids;
    visit(manager, "SRC", [&](const Message& message) { ids.insert(message.id); });
    const JobReport report = run_job(manager, plan, {});
    CHECK_FALSE(report.failure);
    CHECK(report.job.moved == plan.moving());
    CHECK(bodies(manager, "SRC").size() == count - plan.moving());
    CHECK(estate.dead_letters(ids) == 0);

    // Nor does it hold back a message that a put would have delivered.
    for (const Group& group : plan.groups) {
        if (group.moving > 0 || group.way.prediction.failure || group.message_count.messages != 1) continue;
        visit(manager, "SRC", [&](const Message& message) {
            if (message.descriptor.dead_letter->destination != group.places.front().address) return;
            const auto events = trace_route(manager, group.way.entry, message.body.size());
            const bool to_topic = std::ranges::any_of(
                events, [](const TraceEvent& event) { return event.object.starts_with("topic:"); });
            CHECK((to_topic || std::ranges::any_of(events, &TraceEvent::breaks)));
        });
    }
}

void check_dry_run(RandomEstate& estate, Manager& manager) {
    const std::size_t count = estate.fill_source(manager);
    const FailedMessages messages{manager, "SRC", FailureState::unresolved, {}};
    std::uint64_t accepted = 0;
    std::uint64_t refused = 0;
    for (const RetryRoute& route : plan_retry(messages, {}).routes) {
        accepted += route.accepted;
        refused += route.refused;
    }
    const Job job = retry(messages, {}).job;
    CHECK(job.moved == accepted);
    CHECK(job.left() == refused);
    CHECK(bodies(manager, "SRC").size() == count - accepted);
}

}  // namespace

// PREDICTION_SEEDS asks for more than the usual number.
TEST_CASE("traces, plans and dry runs say what the real run then does") {
    const char* wanted = std::getenv("PREDICTION_SEEDS");
    // In the first, a route leads back to its own manager, and competes for the last room there.
    constexpr unsigned first_seed = 150;
    const auto count = parse_integer(wanted != nullptr ? wanted : "").value_or(12);
    for (unsigned seed = first_seed; seed < first_seed + count; ++seed) {
        RandomEstate estate{seed};
        INFO("seed ", seed, "\n", estate.scripts);
        Manager manager = estate.scene.open("A");
        for (int round = 0; round < 3; ++round) {
            for (const auto check : {check_plan, check_trace, check_trace, check_dry_run, check_trace}) {
                check(estate, manager);
                estate.empty_queues();
            }
        }
    }
}

}  // namespace qm::test

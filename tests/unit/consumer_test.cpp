// A consumer remembers what it has passed over. It must still take what a fresh look at the queue would.

#include <algorithm>
#include <deque>
#include <random>

#include "libqm/base/backoff.h"
#include "libqm/messages/get.h"
#include "storage/system.h"
#include "tests/unit/scene.h"

namespace qm::test {
namespace {

using namespace std::chrono_literals;

/// The store's clock, which stands still unless it is moved.
struct HandClock : storage::System {
    HandClock() { storage::replace_system(this); }
    HandClock(const HandClock&) = delete;
    HandClock& operator=(const HandClock&) = delete;
    ~HandClock() override { storage::replace_system(nullptr); }

    Time now() override { return time; }
    Time time = System::now();
};

struct Modelled {
    std::string body;
    std::int32_t priority = 0;
    Time due;
    bool held = false;
};

void check_against_model(unsigned seed) {
    INFO("seed ", seed);
    std::mt19937 random{seed};
    const auto below = [&](int limit) { return std::uniform_int_distribution{0, limit - 1}(random); };
    HandClock clock;
    const Scene scene;
    Manager manager = scene.create("QM", "DEFINE QLOCAL(Q)");
    std::vector<Modelled> queue;
    const auto head = [&](std::string_view part) {
        return std::ranges::find_if(queue, [&](const Modelled& message) {
            return !message.held && message.due <= clock.time && message.body.find(part) != std::string::npos;
        });
    };

    Getter follower{
        manager, "Q", {.selection = {.contains = {"red"}, .limit = 9999}, .at_once = 1, .from_head = true}};
    put(manager, {"Q"}, {"blue"});
    queue.push_back({"blue"});
    REQUIRE(follower.claim().empty());
    std::deque<std::pair<std::string, std::unique_ptr<Getter>>> rivals;
    int taken = 0;
    for (int step = 0, serial = 0; step < 250; ++step) {
        const int choice = below(10);
        if (choice < 3) {
            const Descriptor descriptor{.priority = below(3),
                                        .due = below(3) == 0 ? clock.time + below(20) * 1s : Time{}};
            Texts bodies;
            for (int left = below(4); left >= 0; --left) {
                bodies.push_back((below(2) == 0 ? "red " : "blue ") + std::to_string(++serial));
                queue.push_back({bodies.back(), descriptor.priority, descriptor.due});
            }
            put(manager, {"Q"}, bodies, descriptor);
            std::ranges::stable_sort(queue, std::greater{}, &Modelled::priority);
        } else if (choice == 3) {
            clock.time += (below(8) - 2) * 1s;
        } else if (const auto first = head(""); choice == 4 && first != queue.end()) {
            auto rival = std::make_unique<Getter>(manager, "Q", GetOptions{.at_once = 1});
            REQUIRE(first_message(rival->claim()).body == first->body);
            first->held = true;
            rivals.emplace_back(first->body, std::move(rival));
        } else if (choice == 5 && !rivals.empty()) {
            std::ranges::find(queue, rivals.front().first, &Modelled::body)->held = false;
            rivals.pop_front();
        } else {
            const auto expected = head("red");
            const Chunk& claimed = follower.claim();
            REQUIRE(claimed.empty() == (expected == queue.end()));
            if (claimed.empty()) continue;
            REQUIRE(first_message(claimed).body == expected->body);
            follower.settle();
            queue.erase(expected);
            ++taken;
        }
    }
    CHECK(taken > 20);
}

TEST_CASE("a selective consumer takes the first message that is due, free and selected") {
    for (unsigned seed = 1; seed <= 4; ++seed) check_against_model(seed);
}

TEST_CASE("a back-off doubles up to its limit") {
    const Backoff backoff = parse_backoff("5s..1m");
    CHECK(backoff.after(1) == 5s);
    CHECK(backoff.after(4) == 40s);
    CHECK(backoff.after(5) == 1min);
    CHECK(backoff.after(INT32_MAX) == 1min);
    CHECK(parse_backoff("0").after(INT32_MAX) == 0s);
    for (const char* text : {"..", "5s..", "0..1s", "2s..1s", "1s..2s..3s"})
        CHECK_THROWS_AS(parse_backoff(text), Error);
}

}  // namespace
}  // namespace qm::test

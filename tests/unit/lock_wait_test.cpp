// The waits of a program that has not called handle_stops, as one that loads the MQI library has not.

#include <atomic>
#include <csignal>
#include <future>
#include <thread>

#include "storage/failure.h"
#include "storage/files/lock.h"
#include "tests/unit/scene.h"

namespace qm::test {

TEST_CASE("a lock wait needs no signal handler") {
    using namespace std::chrono_literals;
    using storage::File;
    using storage::Turn;
    const Scene scene;
    const File ours = File::open_or_create(scene.home().path() / "lock");
    const File theirs = File::open_or_create(ours.path());
    const File onlooker = File::open_or_create(ours.path());
    std::optional<Turn> held{std::in_place, theirs, 0, 1s};

    SUBCASE("it ends at its limit, and takes nothing later") {
        const auto start = std::chrono::steady_clock::now();
        CHECK_THROWS_AS(Turn(ours, 0, 200ms), storage::Failure);
        CHECK(std::chrono::steady_clock::now() - start >= 200ms);
        held.reset();
        std::this_thread::sleep_for(50ms);
        CHECK_FALSE(storage::find_lock(onlooker, {}));
    }
    SUBCASE("the holder cannot overtake it") {
        std::atomic<bool> had_turn = false;
        auto waiter = std::async(std::launch::async, [&] {
            const Turn turn{ours, 0, 60s};
            had_turn = true;
        });
        // The holder sees a lock once the waiter is in line.
        while (!storage::find_lock(theirs, {})) std::this_thread::sleep_for(1ms);
        held.reset();
        held.emplace(theirs, 0, 60s);
        held.reset();
        CHECK(had_turn.load());
        waiter.get();
    }
    struct sigaction action {};
    ::sigaction(SIGRTMAX - 1, nullptr, &action);
    CHECK((action.sa_handler == SIG_DFL));
}

}  // namespace qm::test

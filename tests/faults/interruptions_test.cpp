// Each job is interrupted at each of its I/O calls in turn, and then recovered with the real library.
// FAULT_SEED chooses what the power cuts keep. FAULT_ROUNDS above 1 tries every call, with so many cuts of
// each kind.

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "libqm/base/error.h"
#include "tests/faults/scenarios.h"

namespace qm::faults {
namespace {

class Trials {
public:
    explicit Trials(const Scenario& scenario) : scenario_(scenario) {
        judge("without a fault", [&] {
            scenario_.prepare(world_);
            world_.cut_power(Cut::drops_all, random_);
            start_ = world_.disk();
            start_time_ = storage::system().now();
            int confirmed = 0;
            begin({});
            scenario_.run(world_, confirmed);
            calls_ = world_.disarm();
        });
        // The end of the job is a point at which to stop it too.
        calls_.push_back({"exit"});
    }

    /// The power goes at the call. Or only the process dies, and the power goes once others have seen its
    /// work.
    void lose_power() {
        for_each_call(true, [&](std::size_t call) {
            const Told told = interrupt({Fault::Kind::kill, call});
            const Disk killed = world_.disk();
            const Time time_of_death = storage::system().now();
            judge(describe("a kill", call), [&] { recover_and_lose_power(told); });
            for (std::size_t count = 0; count < 1 + (rounds_ > 1 ? 2 * rounds_ : 1); ++count) {
                const Cut cut = count == 0                ? Cut::drops_all
                                : (count + call) % 2 == 0 ? Cut::keeps_some
                                                          : Cut::tears;
                judge(describe(fmt::format("power cut {}", count), call), [&] {
                    Disk left = killed;
                    left.lose_power(cut, random_);
                    world_.install(std::move(left));
                    world_.set_clock(time_of_death);
                    recover(told);
                    finish(told);
                });
            }
        });
    }

    void fail_calls() {
        const auto fail = [&](std::string_view name, Fault fault) {
            judge(describe(name, fault.call), [&] { recover_and_lose_power(interrupt(fault)); });
        };
        for_each_call(false, [&](std::size_t call) { fail("EIO", {Fault::Kind::io_error, call}); });
        for_each_call(true, [&](std::size_t call) {
            if (rounds_ > 1 || points_ % 2 == 0) fail("EIO", {Fault::Kind::io_error, call});
            if (rounds_ > 1 || points_ % 2 == 1) fail("ENOSPC", {Fault::Kind::no_space, call});
        });
        for (std::size_t call = 0; scenario_.tries_every_sync && call < calls_.size(); ++call) {
            if (calls_[call].name != "sync") continue;
            fail("EIO", {Fault::Kind::io_error, call});
            fail("EIO and a kill", {Fault::Kind::io_error_and_kill, call});
        }
    }

    void report() const {
        CHECK(points_ > 1);
        fmt::print("{:<22} {:>5} calls {:>6} trials\n", scenario_.name, points_, trials_);
    }

private:
    /// The quick form samples the many calls that only read.
    void for_each_call(bool changing, const std::function<void(std::size_t)>& visit) {
        const std::size_t stride = rounds_ > 1 ? 1 : scenario_.stride * (changing ? 1 : 11);
        for (std::size_t call = 0, seen = seed_; call < calls_.size() && failures_ < 3; ++call) {
            if (calls_[call].changes != changing || seen++ % stride != 0) continue;
            ++points_;
            visit(call);
        }
    }

    [[nodiscard]] std::string describe(std::string_view fault, std::size_t call) const {
        return fmt::format("{} at call {} of {} ({})", fault, call, calls_.size(), calls_[call].name);
    }

    void judge(const std::string& trial, const std::function<void()>& check) {
        ++trials_;
        std::string fault;
        try {
            return check();
        } catch (const Violation& violation) {
            fault = violation.what;
        } catch (const std::exception&) {
            fault = current_error().summary();
        }
        ++failures_;
        FAIL_CHECK(fmt::format("{}, FAULT_SEED={}, {}: {}", scenario_.name, seed_, trial, fault));
    }

    void begin(Fault fault) {
        world_.install(start_);
        world_.set_clock(start_time_);
        world_.reseed(~seed_);
        world_.arm(fault);
    }

    Told interrupt(Fault fault) {
        int confirmed = 0;
        std::optional<Error> error;
        begin(fault);
        try {
            scenario_.run(world_, confirmed);
        } catch (const std::exception&) {
            error = current_error();
        }
        world_.disarm();
        world_.reseed(seed_ + 1);
        const bool lived = fault.kind == Fault::Kind::io_error || fault.kind == Fault::Kind::no_space;
        if (error && lived)
            require(error->exit() == Exit::io_error && error->reason() != Reason::object_damaged,
                    "it is not reported as a failing disk: " + error->summary());
        return {confirmed, lived && !(error && error->summary().find("may be stored") != std::string::npos),
                lived};
    }

    void recover(const Told& told) {
        if (scenario_.take_up) scenario_.take_up(world_, told);
        world_.settle();
    }

    void recover_and_lose_power(const Told& told) {
        recover(told);
        const Holdings seen = read(&World::browse);
        world_.cut_power(Cut::drops_all, random_);
        world_.settle();
        const Holdings kept = finish(told);
        require(kept == seen, fmt::format("a power cut turned {} into {}", seen, kept));
    }

    Holdings finish(const Told& told) {
        world_.verify();
        Holdings held = read(&World::drain);
        require(scenario_.is_right(world_, held, told),
                fmt::format("{} were confirmed, and the queues hold {}", told.confirmed, held));
        return held;
    }

    Holdings read(Numbers (World::*how)(const Address&) const) const {
        Holdings held;
        for (const Address& queue : scenario_.queues) held.push_back((world_.*how)(queue));
        return held;
    }

    const Scenario& scenario_;
    const std::uint64_t seed_ = setting("FAULT_SEED", 1);
    const std::uint64_t rounds_ = setting("FAULT_ROUNDS", 1);
    World world_{seed_};
    Random random_{seed_};
    Disk start_;
    Time start_time_;
    std::vector<Call> calls_;
    std::size_t points_ = 0, trials_ = 0, failures_ = 0;
};

void try_each_scenario(void (Trials::*interrupt)()) {
    for (const Scenario& scenario : all_scenarios()) {
        SUBCASE(scenario.name.c_str()) {
            Trials trials{scenario};
            (trials.*interrupt)();
            trials.report();
        }
    }
}

TEST_CASE("power_loss") {
    try_each_scenario(&Trials::lose_power);
}

TEST_CASE("io_errors") {
    try_each_scenario(&Trials::fail_calls);
}

}  // namespace
}  // namespace qm::faults

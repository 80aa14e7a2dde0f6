#pragma once

#include <functional>

#include "libqm/manager/manager.h"
#include "libqm/queues/selection.h"
#include "storage/system.h"
#include "tests/faults/recorder.h"

namespace qm::faults {

/// Messages, by the numbers from which their bodies are made.
using Numbers = std::vector<int>;
/// From `first` up to, but without, `end`.
Numbers numbers(int first, int end);
/// Fails the test if the body is not exactly the one that was put.
int number_of(std::string_view body);

/// A whole number from the environment.
std::uint64_t setting(const char* name, std::uint64_t otherwise);

/// A broken guarantee. It is no std::exception, so that no handler in libqm can take it.
struct Violation {
    std::string what;
};
void require(bool promise, std::string_view otherwise);

/// Hosts that share only a carrier, on one recorded disk, with a virtual clock and seeded randomness.
/// The manager C lives on a far host, and all others on a near one. Each call is as one command: it opens
/// what it needs, and closes it.
class World : public Recorder, private storage::System {
public:
    explicit World(std::uint64_t seed);
    ~World() override;

    /// Makes libqm's random bytes from now on depend on this alone.
    void reseed(std::uint64_t seed) { entropy_.seed(seed); }
    void set_clock(Time time) { now_ = time; }
    void move_clock(Duration by) { now_ += by; }

    [[nodiscard]] Home home(std::string_view manager) const;
    [[nodiscard]] Manager open(std::string_view manager) const { return {home(manager), manager}; }
    /// With the queues IN and DLQ.
    void create(std::string_view manager) const;
    /// A started channel FROM.TO, with a transmission queue named TO.
    void connect(const std::string& from, const std::string& to) const;
    /// The cluster K of A, B and C, with A and B as its full repositories. All share IN, and each has an
    /// alias SPREAD that chooses an instance for each message. A and C, and B and C, must trust each other.
    void form_cluster() const;
    /// Makes IN a triggered queue of this TRIGTYPE, with the initiation queue INIT.
    void trigger(std::string_view manager, std::string_view type) const;
    /// Returns whether every command succeeded.
    [[nodiscard]] bool try_mqsc(std::string_view manager, std::string_view script) const;
    void mqsc(std::string_view manager, std::string_view script) const;

    /// Calls `confirmed` for each message once it is said to be stored, and then runs the channels.
    void put(std::string_view manager, const Address& to, const Numbers& messages,
             const std::function<void()>& confirmed = {}, const Descriptor& descriptor = {}) const;
    /// A queue is given with its manager.
    [[nodiscard]] Numbers browse(const Address& queue) const;
    [[nodiscard]] Numbers drain(const Address& queue) const;

    /// The files that wait for the other host, in name order, each with the folder that it is meant for.
    [[nodiscard]] std::vector<std::pair<std::filesystem::path, std::filesystem::path>> post() const;
    /// Carries them faultlessly.
    void carry() const;
    /// Runs every channel and the carrier, without waiting for timers, until nothing moves.
    void settle() const;
    /// As `qmadmin verify`, for every manager.
    void verify() const;

private:
    Time now() override { return now_ += std::chrono::milliseconds{1}; }
    std::string boot_id() override { return fmt::format("{:036}", restarts()); }
    void randomize(std::span<std::uint8_t> bytes) override;

    Time now_{std::chrono::hours{24 * 365 * 50}};
    Random entropy_;
};

/// A body of some hundred bytes, or of `length` if that is set.
std::string body_of(int number, std::size_t length = 0);
Numbers numbers_in(const Chunk& chunk);

}  // namespace qm::faults

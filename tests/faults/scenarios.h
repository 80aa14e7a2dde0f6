#pragma once

#include "tests/faults/world.h"

namespace qm::faults {

/// What a job's user was told before it ended.
struct Told {
    /// How many messages, or whatever else the job counts, it said were done.
    int confirmed = 0;
    /// Whether it must have done no more than that: it lived to report, and spoke of no failed sync.
    bool exactly = false;
    bool lived = false;
};

/// The messages on each of a scenario's queues.
using Holdings = std::vector<Numbers>;

/// A job to interrupt at each I/O call, and what must be true afterwards.
struct Scenario {
    std::string name;
    /// Every place where its messages could be.
    std::vector<Address> queues;
    std::function<void(World&)> prepare;
    std::function<void(World&, int& confirmed)> run;
    /// What the user does after an interruption, if anything.
    std::function<void(World&, const Told&)> take_up;
    std::function<bool(World&, const Holdings&, const Told&)> is_right;
    /// The quick form tries only one call in so many.
    std::size_t stride = 1;
    /// Each sync is failed even so, and then again with a kill to follow.
    bool tries_every_sync = false;
};

inline constexpr int dozen = 12;
inline const Address in_a{"IN", "A"};

/// Whether the job did as many as it said, or more only if it died before it could say so.
bool as_told(std::size_t done, const Told& told);
/// A dozen messages have gone from the second queue to the first, or some of them have, in order.
bool moved(World& world, Holdings held, const Told& told);
/// The first queue has the first messages that were put, in order, and the other queues have none.
bool arrived(World& world, const Holdings& held, const Told& told);
/// Cuts the power at once, before any other command can happen to sync what the last has left.
void lose_unsynced(World& world);
void a_dozen_messages(World& world);
/// A, and a channel from it to the other.
void two_managers(World& world, const std::string& other);

std::vector<Scenario> consumer_scenarios();
/// Those about the store's own files: its log, and the jobs that replace its database.
std::vector<Scenario> store_scenarios();
std::vector<Scenario> all_scenarios();

}  // namespace qm::faults

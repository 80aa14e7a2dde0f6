#pragma once

#include <functional>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/manager/manager.h"
#include "libqm/queues/selection.h"
#include "libqm/state/stored_error.h"
#include "storage/model/descriptor.h"

// How a move is paced, and what came of it.

namespace qm {

/// Selected messages that do not reach their destination, and why.
struct UnmovedMessages : StoredError {
    std::uint64_t count = 0;
    /// Empty if they have none.
    Address destination;

    static UnmovedMessages of(std::uint64_t count, const Address& destination, const Error& cause) {
        return {{cause.reason(), cause.what(), cause.cure(), cause.exit()}, count, destination};
    }

    static void fields(auto& field) {
        field(1, &UnmovedMessages::count);
        field(2, &UnmovedMessages::destination);
        field(3, &UnmovedMessages::reason);
        field(4, &UnmovedMessages::exit);
        field(5, &UnmovedMessages::what);
        field(6, &UnmovedMessages::cure);
    }
};

struct MoveTally {
    static constexpr std::size_t max_destinations = 1000;

    std::uint64_t moved = 0;
    /// An estimate of the bytes in the bodies moved.
    std::uint64_t bytes = 0;
    /// Selected, and given no destination.
    std::uint64_t left = 0;
    /// One for each destination and reason. Those past `max_destinations` share a blank destination.
    std::vector<UnmovedMessages> refusals;
    /// Whether it was cancelled before the end.
    bool interrupted = false;

    [[nodiscard]] std::uint64_t refused() const;
};

/// How a long move is paced and watched.
struct Pace {
    /// Messages a second. 0 is as fast as it goes.
    double rate = 0;
    /// Called after each commit, with no lock held.
    std::function<void(const MoveTally&)> progress;
    /// Asked between commits. True ends the move, keeping what it has done.
    std::function<bool()> cancelled;
};

}  // namespace qm

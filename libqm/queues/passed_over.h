#pragma once

#include <map>
#include <optional>

#include "storage/model/batch.h"

namespace qm {

/// The stretches of a lane in which a consumer has found nothing to take, and when each is worth another
/// look. With it, a consumer can start at the head for every message and still read only what is new.
///
/// Tell it of the lane's batches in order, from `begin_pass` on.
class PassedOver {
public:
    /// Forgets the stretches whose time has come.
    void begin_pass(Time now);
    /// The first position, from `position` on, that is in no stretch.
    storage::Position skip(storage::Position position);
    /// The pass has met a batch that it need not see again before `until`.
    void add(storage::Position start, storage::Position end, Time until);
    /// The pass has met a batch that the next pass must see too.
    void leave_gap() { last_.reset(); }

    /// When the first stretch is worth another look.
    [[nodiscard]] Time next_look() const;

private:
    struct Stretch {
        storage::Position end = 0;
        Time until;
        std::size_t batches = 1;
    };
    using Stretches = std::map<storage::Position, Stretch>;

    void join_to_last(Stretches::iterator stretch);

    Stretches stretches_;
    /// The start of the stretch that the pass has just come through.
    std::optional<storage::Position> last_;
    Time pass_began_;
};

}  // namespace qm

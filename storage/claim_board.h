#pragma once

#include <map>
#include <vector>

#include "storage/claim.h"
#include "storage/sql/lane_table.h"

namespace qm::storage {

/// What live consumers have claimed, during a transaction.
///
/// A consumer locks a numbered byte of the store's lock file and lists its messages in the file of that
/// number. No claim outlives its process, so nothing is synced, and a list whose byte is not locked is
/// ignored.
class ClaimBoard {
public:
    explicit ClaimBoard(const File& lock_file) : lock_file_(lock_file) {}

    /// Sets disk space aside for the first few lists, so that a full disk can be drained.
    void reserve() const;
    /// Adds to a claim, or starts one that is empty. If it throws, the claim holds what it did.
    void post(Claim& claim, std::vector<ClaimedSlice> slices);
    /// Removes the claimed ones from `slots`, whose slot 0 stands at `position`.
    void exclude_claimed(LaneId lane, Position position, Bitmap& slots);
    /// The first position, from `position` on, that is in no claimed run.
    Position skip_runs(LaneId lane, Position position);
    bool any_in(LaneId lane);
    /// It reads no list, and so also tells of the consumers of a store of format 1.
    [[nodiscard]] bool has_any() const;

    /// Marks the atomic put with this number as alive.
    [[nodiscard]] RangeLock hold_staging(std::int64_t number) const;
    [[nodiscard]] bool staging_is_held(std::int64_t number) const;

private:
    /// By lane and by the position after the last message.
    using Claims = std::multimap<std::pair<LaneId, Position>, ClaimedSlice>;

    [[nodiscard]] Path list_path(std::int64_t number) const;
    [[nodiscard]] Claim start(std::string_view list) const;
    const Claims& live();
    void read_lists(ByteRange bytes);

    const File& lock_file_;
    std::optional<Claims> live_;
    Slot widest_ = 0;
};

}  // namespace qm::storage

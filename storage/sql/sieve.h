#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/sql/lane_table.h"

// A search by correlation id goes through the fingerprints of a lane's rows: see `RowKey`. A sieve lets it
// pass over a window of 65,536 positions for the price of one small row. It holds the fingerprints of the
// rows that end in the window, divided by their first byte.
//
// A sieve is made once no further row can end in its window. It is only a shortcut: without it, or where it
// is damaged, the window is searched.
namespace qm::storage {

/// The positions of a lane that differ only in their last 16 bits.
struct SieveWindow {
    static constexpr int bits = 16;

    LaneId lane = 0;
    std::int64_t number = 0;

    static SieveWindow at(LaneId lane, Position position) { return {lane, position >> bits}; }
    [[nodiscard]] Position start() const { return number << bits; }
    [[nodiscard]] Position end() const { return (number + 1) << bits; }
    /// Whether all that is added to a lane with this horizon stands outside it.
    [[nodiscard]] bool is_closed(std::int64_t horizon) const {
        return rank_of(start()) > 0 && arrival_of(end() - 1) < horizon;
    }
    auto operator<=>(const SieveWindow&) const = default;
};

/// Gives a closed window its sieve, unless it has so few fingerprints that it needs none.
void write_sieve(Database& database, const SieveWindow& window);
/// For a window that has gained a fingerprint: writes its sieve again, if it has one.
void renew_sieve(Database& database, const SieveWindow& window);
/// For a window that has lost a row: erases its sieve, if that was the last with fingerprints.
void erase_unused_sieve(Database& database, const SieveWindow& window);

/// The positions from `start` up to, but not including, `end`.
struct PositionRange {
    Position start = 0;
    Position end = 0;
};

/// The first part of `within` in which a row with the fingerprint may end. Nothing if sieves rule all out.
std::optional<PositionRange> sift(Database& database, LaneId lane, PositionRange within,
                                  std::string_view fingerprint);

/// The windows whose sieves are damaged, or would hide a row.
std::vector<SieveWindow> faulty_sieves(Database& database);

}  // namespace qm::storage

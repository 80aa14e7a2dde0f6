#include "storage/claim_board.h"

#include <fmt/format.h>

#include <cstring>

#include "storage/codec.h"
#include "storage/sql/checksum.h"

namespace qm::storage {
namespace {

constexpr ByteRange consumer_bytes{Turn::offsets_used, 1 << 20};
constexpr std::int64_t staging_bytes = 2 * Turn::offsets_used;
constexpr std::uint64_t list_reserve = 256 << 10;
/// A file with any list in it has a block of the disk, which is no smaller.
constexpr std::uint64_t first_room = 512;

/// A list's file holds a `ListHeader` and then this. What follows is left over from a longer one.
struct ClaimList {
    std::vector<ClaimedSlice> slices;

    static void fields(auto& field) { field(1, &ClaimList::slices); }
};
/// A snapshot may read a list while it is being written, and then reads it again.
struct ListHeader {
    std::uint64_t length = 0;
    std::int64_t checksum = 0;
};

ClaimList read_list(const Path& path) {
    const auto file = File::open(path, File::Access::read);
    std::string bytes(first_room, '\0');
    for (int tries = 0; file && tries < 8; ++tries) {
        ListHeader header;
        const std::size_t length = file->read_at(0, bytes);
        if (length < sizeof header) break;
        std::memcpy(&header, bytes.data(), sizeof header);
        const std::string_view list = std::string_view{bytes}.substr(sizeof header, header.length);
        if (checksum_of(list) == header.checksum) return decode<ClaimList>(list);
        bytes.resize(sizeof header + std::min(header.length, file->size()));
    }
    return {};
}

/// Appends the slices. Those that have no gaps become runs, and runs that meet are joined.
std::vector<ClaimedSlice> in_runs(std::vector<ClaimedSlice> joined, std::vector<ClaimedSlice> slices) {
    for (ClaimedSlice& slice : slices) {
        const auto count = static_cast<Slot>(slice.slots.count());
        const Position first = slice.end() - count;
        if (count == 0 || slice.position + slice.slots.find(0) != first) {
            joined.push_back(std::move(slice));
        } else if (!joined.empty() && joined.back().run > 0 && joined.back().lane == slice.lane &&
                   joined.back().end() == first) {
            joined.back().run += count;
        } else {
            joined.push_back({.lane = slice.lane, .position = first, .run = count});
        }
    }
    return joined;
}

}  // namespace

Path ClaimBoard::list_path(std::int64_t number) const {
    return lock_file_.path().parent_path() / fmt::format("claim.{}", number);
}

void ClaimBoard::reserve() const {
    for (const int number : {0, 1, 2, 3}) File::open_or_create(list_path(number)).reserve(list_reserve);
}

Claim ClaimBoard::start(std::string_view list) const {
    for (std::int64_t number = 0;; ++number) {
        auto lock = RangeLock::try_byte(lock_file_.path(), consumer_bytes.start + number);
        if (!lock) continue;
        Claim claim{std::move(*lock), File::open_or_create(list_path(number)), first_room};
        claim.list.write_at(0, list);
        return claim;
    }
}

void ClaimBoard::post(Claim& claim, std::vector<ClaimedSlice> slices) {
    ClaimList whole{in_runs(claim.slices, std::move(slices))};
    const std::string list = encode(whole);
    const ListHeader header{list.size(), checksum_of(list)};
    const std::string bytes = std::string{reinterpret_cast<const char*>(&header), sizeof header} + list;
    if (claim.slices.empty()) {
        claim = start(bytes);
    } else {
        // A write that a full disk cut short would free the messages that are listed already.
        if (bytes.size() > claim.room) {
            claim.list.reserve(2 * bytes.size());
            claim.room = 2 * bytes.size();
        }
        claim.list.write_at(0, bytes);
    }
    claim.slices = std::move(whole.slices);
    live_.reset();
}

const ClaimBoard::Claims& ClaimBoard::live() {
    if (!live_) {
        live_.emplace();
        read_lists(consumer_bytes);
    }
    return *live_;
}

void ClaimBoard::read_lists(ByteRange bytes) {
    if (bytes.length <= 0) return;
    const auto lock = find_lock(lock_file_, bytes);
    if (!lock) return;
    for (ClaimedSlice& slice : read_list(list_path(lock->start - consumer_bytes.start)).slices) {
        widest_ = std::max(widest_, static_cast<Slot>(slice.end() - slice.position));
        const std::pair key{slice.lane, slice.end()};
        live_->emplace(key, std::move(slice));
    }
    read_lists({bytes.start, lock->start - bytes.start});
    read_lists({lock->start + 1, bytes.start + bytes.length - lock->start - 1});
}

void ClaimBoard::exclude_claimed(LaneId lane, Position position, Bitmap& slots) {
    const Claims& claims = live();
    if (claims.empty()) return;
    const Position end = position + slots.span();
    const auto beyond = claims.lower_bound({lane, end + widest_});
    for (auto claim = claims.upper_bound({lane, position}); claim != beyond; ++claim) {
        const ClaimedSlice& slice = claim->second;
        if (slice.position >= end) continue;
        const auto slot_at = [&](Position at) {
            return static_cast<Slot>(std::clamp(at, position, end) - position);
        };
        slots -= slice.run > 0 ? Bitmap::range(slot_at(slice.position), slot_at(slice.end()))
                               : slice.slots.shifted(slice.position - position);
    }
}

Position ClaimBoard::skip_runs(LaneId lane, Position position) {
    for (auto claim = live().upper_bound({lane, position}); claim != live().end(); ++claim) {
        const ClaimedSlice& slice = claim->second;
        if (slice.lane != lane || slice.run == 0 || slice.position > position) break;
        position = slice.end();
    }
    return position;
}

bool ClaimBoard::any_in(LaneId lane) {
    const auto claim = live().lower_bound({lane, 0});
    return claim != live().end() && claim->first.first == lane;
}

bool ClaimBoard::has_any() const {
    return find_lock(lock_file_, consumer_bytes).has_value();
}

RangeLock ClaimBoard::hold_staging(std::int64_t number) const {
    auto lock = RangeLock::try_byte(lock_file_.path(), staging_bytes + number);
    if (!lock) throw Failure{Failure::Kind::busy, "another atomic put is still ending"};
    return std::move(*lock);
}

bool ClaimBoard::staging_is_held(std::int64_t number) const {
    return find_lock(lock_file_, {staging_bytes + number, 1}).has_value();
}

}  // namespace qm::storage

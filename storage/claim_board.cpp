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

/// A list's file holds a `ListHeader` and then this. What follows is left over from a longer one.
struct ClaimList {
    std::vector<ClaimedSlice> slices;

    static void fields(auto& field) { field(1, &ClaimList::slices); }
};
/// A snapshot may read a list while it is being written, and then passes over it.
struct ListHeader {
    std::uint64_t length = 0;
    std::int64_t checksum = 0;
};

ClaimList read_list(const Path& path) {
    const auto file = File::open(path, File::Access::read);
    ListHeader header;
    if (!file || file->read_at(0, {reinterpret_cast<char*>(&header), sizeof header}) != sizeof header)
        return {};
    std::string bytes(std::min(header.length, file->size()), '\0');
    bytes.resize(file->read_at(sizeof header, bytes));
    return checksum_of(bytes) == header.checksum ? decode<ClaimList>(bytes) : ClaimList{};
}

}  // namespace

Path ClaimBoard::list_path(std::int64_t number) const {
    return lock_file_.path().parent_path() / fmt::format("claim.{}", number);
}

void ClaimBoard::reserve() const {
    for (const int number : {0, 1, 2, 3}) File::open_or_create(list_path(number)).reserve(list_reserve);
}

Claim ClaimBoard::post(std::vector<ClaimedSlice> slices) {
    const std::string list = encode(ClaimList{std::move(slices)});
    const ListHeader header{list.size(), checksum_of(list)};
    for (std::int64_t number = 0;; ++number) {
        auto lock = RangeLock::try_byte(lock_file_.path(), consumer_bytes.start + number);
        if (!lock) continue;
        File::open_or_create(list_path(number))
            .write_at(0, std::string{reinterpret_cast<const char*>(&header), sizeof header} + list);
        live_.reset();
        return {std::move(*lock)};
    }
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
        const Slot span = slice.slots.span();
        widest_ = std::max(widest_, span);
        const std::pair key{slice.lane, slice.position + span};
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
    for (auto claim = claims.upper_bound({lane, position}); claim != beyond; ++claim)
        if (claim->second.position < end)
            slots -= claim->second.slots.shifted(claim->second.position - position);
}

bool ClaimBoard::any_in(LaneId lane) {
    const auto claim = live().lower_bound({lane, 0});
    return claim != live().end() && claim->first.first == lane;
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

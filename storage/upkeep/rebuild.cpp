#include "storage/upkeep/rebuild.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "storage/codec.h"
#include "storage/sql/block_table.h"
#include "storage/sql/record_table.h"
#include "storage/sql/schema.h"
#include "storage/sql/segment_table.h"
#include "storage/system.h"
#include "storage/upkeep/block_uses.h"

namespace qm::storage {
namespace {

class Copy {
public:
    Copy(Database& from, Database& to) : from_(from), to_(to), counters_(read_counters(to)) {}

    Losses run(const CopyProgress& progress) {
        copy_counters();
        copy_records();
        read_lanes();
        copy_blocks(progress);
        copy_segments();
        write_lanes();
        for (const SieveWindow& window : fingerprinted_)
            if (window.is_closed(lanes_.at(window.lane).row.horizon)) write_sieve(to_, window);
        // A slice that a damaged page has repeated was counted as a reference, and then left out.
        if (dropped_repeats_) recount_references(to_, counters_);
        write_counters(to_, counters_);
        return std::move(losses_);
    }

private:
    struct CopiedLane {
        LaneRow row;
        /// Not known for a lane whose own row is lost.
        std::optional<std::int64_t> recorded_depth;
        /// The lowest position that the next slice may have.
        Position next = 0;
        IdRanges lost;
        /// What its damaged rows seem to hold.
        std::vector<Slice> guessed;
    };

    bool survives(const auto& read) {
        const auto damage = damage_in(read);
        if (damage && losses_.first_damage.empty()) losses_.first_damage = *damage;
        return !damage;
    }

    /// The lineage stays new.
    void copy_counters() {
        // No store has given out a number in every microsecond since 1970.
        counters_.next_number = system().now().time_since_epoch().count();
        survives([&] {
            const Counters old = read_counters(from_);
            counters_.next_number = old.next_number;
            counters_.commit.number = old.commit.number;
        });
    }

    void copy_records() {
        for (Query row = from_.query("SELECT * FROM record"); row.step();) {
            const std::string_view kind = row.bytes(0), name = row.bytes(1);
            if (kind == backup_record_kind || (kind == "counter" && from_.format() == 1)) continue;
            if (!survives([&] { write_record(to_, kind, name, read_record(from_, row)); }))
                losses_.records.emplace_back(kind, name);
        }
    }

    void read_lanes() {
        std::set<Lane> known;
        for (Query rows = from_.query("SELECT * FROM lane"); rows.step();) {
            LaneRow row;
            if (!survives([&] { row = read_lane(from_, rows); }) || !known.insert(*row.lane).second) continue;
            const std::int64_t depth = std::exchange(row.depth, 0);
            row.history.last_addition = 0;
            row.history.note_empty();
            lanes_.try_emplace(row.id, CopiedLane{row, depth});
        }
    }

    void copy_blocks(const CopyProgress& progress) {
        BlockUses uses{from_};
        uses.add_all();
        uses.for_each([&](const BlockUse& use) {
            Block block;
            if (!survives([&] { block = read_used_block(from_, use); })) {
                lost_blocks_.insert(use.block);
                return;
            }
            if (use.bodies.count() < block.ends.size()) block = with_only(block, use.bodies);
            write_block(to_, use.block, block);
            if (use.references > 1) write_references(to_, use.block, use.references);
            counters_.next_number = std::max(counters_.next_number, use.block / ids_per_block + 1);
            counters_.stored_bytes += std::ssize(block.data);
            counters_.live_bytes += use.weight;
            if (progress) progress(static_cast<std::uint64_t>(counters_.stored_bytes));
        });
    }

    CopiedLane& lane_of(const Segment& segment) {
        const auto [lane, added] = lanes_.try_emplace(segment.lane);
        if (added) {
            const auto& queue = losses_.stray_queues.emplace_back(fmt::format("SALVAGED.{}", segment.lane));
            lane->second.row = {.lane = std::make_shared<Lane>(Lane{queue}), .id = segment.lane};
            survives([&] {
                from_.damaged(fmt::format("the messages in segment {} belong to no queue", segment.row));
            });
        }
        return lane->second;
    }

    void copy_segments() {
        std::string scratch;
        for (Query row = from_.query("SELECT * FROM segment ORDER BY lane,last"); row.step();) {
            Segment segment;
            if (survives([&] { segment = read_segment(from_, row); })) {
                CopiedLane& lane = lane_of(segment);
                std::vector<Entry> entries = std::exchange(segment.entries, {});
                segment.earliest_expiry = {};
                for (Entry& entry : entries)
                    if (admit(lane, segment, entry)) segment.entries.push_back(std::move(entry));
                if (segment.entries.empty()) continue;
                insert_segment(to_, segment, scratch);
                if (segment.correl_key.has_fingerprints())
                    fingerprinted_.insert(SieveWindow::at(segment.lane, segment.last_message()));
            } else if (const auto lane = lanes_.find(row.integer(1)); lane != lanes_.end()) {
                std::ranges::move(guess_slices(row), std::back_inserter(lane->second.guessed));
            }
        }
    }

    /// Counts the entry into its lane and its row, if it can be kept.
    bool admit(CopiedLane& lane, Segment& segment, const Entry& entry) {
        if (entry.position < lane.next) {
            dropped_repeats_ = true;
            return false;
        }
        lane.next = entry.position + entry.slots.span();
        if (lost_blocks_.contains(entry.block)) {
            lane.lost.add(entry);
            return false;
        }
        LaneRow& row = lane.row;
        row.depth += static_cast<std::int64_t>(entry.slots.count());
        row.appended = std::max(row.appended, row.depth - row.front);
        if (rank_of(entry.position) == 0) {
            row.front = std::max(row.front, make_position(1, 0) - entry.position);
        } else {
            row.horizon = std::max(row.horizon, arrival_of(entry.position) + entry.slots.span());
        }
        const auto descriptor = decode<Descriptor>(entry.descriptor);
        row.note(descriptor);
        lower_expiry(segment.earliest_expiry, descriptor.expires);
        return true;
    }

    void write_lanes() {
        for (auto& [id, lane] : lanes_) {
            write_lane(to_, lane.row);
            counters_.next_number = std::max(counters_.next_number, id + 1);
            const std::int64_t missing = lane.recorded_depth.value_or(0) - lane.row.depth;
            // A guess that names too many is itself damaged.
            if (std::cmp_less_equal(lane.lost.count() + IdRanges{lane.guessed}.count(), missing))
                for (const Slice& slice : lane.guessed) lane.lost.add(slice);
            const auto lost = std::max(static_cast<std::int64_t>(lane.lost.count()), missing);
            if (lost <= 0) continue;
            losses_.messages[*lane.row.lane] = {static_cast<std::uint64_t>(lost), std::move(lane.lost)};
            const std::string name = describe(*lane.row.lane);
            survives([&] { from_.damaged(fmt::format("{} holds fewer messages than its depth", name)); });
        }
    }

    Database& from_;
    Database& to_;
    Counters counters_;
    std::map<LaneId, CopiedLane> lanes_;
    std::set<BlockId> lost_blocks_;
    std::set<SieveWindow> fingerprinted_;
    bool dropped_repeats_ = false;
    Losses losses_;
};

}  // namespace

Losses copy_readable(Database& from, Database& to, const CopyProgress& progress) {
    return Copy{from, to}.run(progress);
}

void copy_whole(Database& from, Database& to, const CopyProgress& progress) {
    const Losses losses = copy_readable(from, to, progress);
    if (!losses.first_damage.empty()) throw Failure{Failure::Kind::damaged, losses.first_damage};
}

void write_store(const Path& path, const std::function<void(Database&)>& fill) {
    remove_file(path);
    try {
        File::open_or_create(path);
        Database draft{path};
        begin_draft(draft, FileKind::store);
        fill(draft);
        finish_draft(draft, FileKind::store);
    } catch (const std::exception&) {
        ::unlink(path.c_str());
        throw;
    }
}

void rebuild(Database& from, const Path& path) {
    write_store(path, [&](Database& draft) { copy_whole(from, draft); });
}

}  // namespace qm::storage

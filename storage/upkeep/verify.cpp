#include "storage/upkeep/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "storage/codec.h"
#include "storage/commit/hold.h"
#include "storage/sql/block_table.h"
#include "storage/sql/record_table.h"
#include "storage/sql/schema.h"
#include "storage/sql/segment_table.h"
#include "storage/sql/vfs.h"
#include "storage/upkeep/block_uses.h"
#include "storage/upkeep/damage.h"
#include "storage/upkeep/raw_rows.h"

namespace qm::storage {
namespace {

/// Runs a check, and counts any damage that stops it as one problem.
void surviving_damage(Inspection& found, std::string_view where, const auto& check) {
    if (const auto damage = damage_in(check)) found.note(fmt::format("{}{}", where, *damage));
}

void check_structure(Database& database, Inspection& found) {
    for (Query rows = database.query("PRAGMA main.integrity_check"); rows.step();) {
        if (rows.bytes(0) == "ok") continue;
        // SQLite lists a page that it could not read among the damage, though the file may be sound.
        if (has_failed_to_read(database.handle())) throw Failure::from_errno(EIO, "read", database.path());
        found.note(fmt::format("SQLite finds: {}", rows.bytes(0)));
    }
    if (database.format() == 1) return;
    Database model{":memory:"};
    begin_draft(model, FileKind::store);
    for (Query rows = model.query("SELECT name,sql FROM sqlite_schema WHERE sql NOTNULL"); rows.step();)
        if (!database
                 .query("SELECT 1 FROM sqlite_schema WHERE name=? AND sql=?", rows.bytes(0), rows.bytes(1))
                 .step())
            found.note(fmt::format("the definition of {} is missing or altered", rows.bytes(0)));
}

/// SQLite reads a file whose header asks for a later way of writing, and refuses every change to it.
void check_writable(const Database& database, Inspection& found) {
    constexpr std::uint64_t write_version_offset = 18;
    std::array<char, 1> version{};
    if (database.file().read_at(write_version_offset, version) == 1 && version[0] != 1 && version[0] != 2)
        found.note(fmt::format("the header of {} is damaged", database.path().native()));
}

/// Walks one lane's rows in order.
class LaneCheck {
public:
    LaneCheck(Database& database, LaneRow lane, BlockUses& uses, Inspection& found)
        : database_(database),
          uses_(uses),
          found_(found),
          where_(describe(*lane.lane) + ": "),
          lane_(std::move(lane)) {}

    /// Returns whether every row could be read.
    bool run() {
        std::int64_t unreadable = 0;
        for (Query rows = database_.query("SELECT * FROM segment WHERE lane=? ORDER BY last", lane_.id);
             rows.step();) {
            const auto damage = damage_in([&] { check_segment(rows); });
            if (!damage) continue;
            ++unreadable;
            found_.note(
                fmt::format("{}{} cannot be read: {}", where_, IdRanges{guess_slices(rows)}.text(), *damage));
        }
        if (unreadable == 0 && counted_ != lane_.depth)
            found_.note(
                fmt::format("{}its depth is recorded as {}, and it holds {}", where_, lane_.depth, counted_));
        found_.messages += static_cast<std::uint64_t>(counted_);
        return unreadable == 0;
    }

private:
    void check_segment(const Query& row) {
        const Segment segment = read_segment(database_, row);
        const RowKey id_key{row.value(3)};
        for (const Entry& entry : segment.entries) check_entry(segment, id_key, entry);
        if (id_key.stored(segment.last) != row.value(3) ||
            segment.correl_key.stored(segment.last) != row.value(4))
            fault(segment, "are out of order in an index");
        if (next_ - 1 > segment.last) fault(segment, "lie beyond its end");
        next_ = segment.last + 1;
    }

    void fault(const Segment& segment, std::string_view what) {
        found_.note(fmt::format("{}messages in segment {} {}", where_, segment.row, what));
    }

    void check_entry(const Segment& segment, const RowKey& id_key, const Entry& entry) {
        const Slot span = entry.slots.span();
        if (span == 0 || std::size_t{entry.offset} + entry.own_parts + span > Block::most_messages)
            codec::malformed();
        uses_.add(entry);
        counted_ += static_cast<std::int64_t>(entry.slots.count());

        const std::int64_t rank = rank_of(entry.position);
        const bool within_counters = rank == 0
                                         ? entry.position >= make_position(1, 0) - lane_.front
                                         : entry.position - make_position(rank, 0) + span <= lane_.horizon;
        if (entry.position < next_) fault(segment, "are out of order");
        if (!within_counters) fault(segment, "stand where later ones will be put");
        next_ = entry.position + span;

        const auto descriptor = decode<Descriptor>(entry.descriptor);
        const auto expires_before = [&](Time earliest) {
            return descriptor.expires != Time{} && (earliest == Time{} || descriptor.expires < earliest);
        };
        if (expires_before(lane_.earliest_expiry) ||
            (database_.format() > 1 && expires_before(segment.earliest_expiry)))
            fault(segment, "expire before the earliest expiry on record");
        if (!id_key.is_among(keys_for_id(entry.first_id + (span - 1))))
            fault(segment, "cannot be found by id");
        if (!descriptor.correl_id.empty() &&
            !segment.correl_key.is_among(keys_for_correl_id(descriptor.correl_id)))
            fault(segment, "cannot be found by correlation id");
    }

    Database& database_;
    BlockUses& uses_;
    Inspection& found_;
    std::string where_;
    LaneRow lane_;
    std::int64_t counted_ = 0;
    /// The lowest position that the next slice may have.
    Position next_ = 0;
};

/// Names the messages whose bodies are in blocks that cannot be read.
void name_lost_bodies(Database& database, const DamagedBlocks& blocks, const std::vector<LaneRow>& lanes,
                      Inspection& found) {
    for (const LaneRow& lane : lanes) {
        std::map<BlockId, IdRanges> lost;
        for (Query rows = database.query("SELECT * FROM segment WHERE lane=? ORDER BY last", lane.id);
             rows.step();)
            for (const Slice& slice : guess_slices(rows))
                if (blocks.contains(slice.block)) lost[slice.block].add(slice);
        for (const auto& [block, ids] : lost)
            found.note(
                fmt::format("{}: {} cannot be read: {}", describe(*lane.lane), ids.text(), blocks.at(block)));
    }
}

void check_references(Database& database, const BlockUse& use, Inspection& found) {
    if (const std::int64_t recorded = read_references(database, use.block); recorded != use.references)
        found.note(fmt::format("block {} has a reference count of {}, and {} slices refer to it", use.block,
                               recorded, use.references));
}

void check_strays(Database& database, Inspection& found) {
    for (Query rows = database.query("SELECT id FROM segment WHERE lane NOT IN (SELECT id FROM lane)");
         rows.step();)
        found.note(fmt::format("the messages in segment {} belong to no queue", rows.integer(0)));
    for (Query rows = database.query("SELECT block FROM share WHERE block NOT IN (SELECT id FROM block)");
         rows.step();)
        found.note(fmt::format("block {} is gone, and still has a reference count", rows.integer(0)));
    for (const SieveWindow& window : faulty_sieves(database))
        found.note(fmt::format("the index of correlation ids from position {} of lane {} is damaged",
                               window.start(), window.lane));
    if (std::max(database.number("SELECT max(id)/? FROM block", ids_per_block),
                 database.number("SELECT max(id) FROM lane")) >= read_counters(database).next_number)
        found.note("the counter would give out numbers that are in use");
}

void check_records(Database& database, Inspection& found) {
    for (Query rows = database.query("SELECT * FROM record"); rows.step();)
        surviving_damage(found, "", [&] { read_record(database, rows); });
}

void check_content(Database& database, Inspection& found) {
    BlockUses uses{database};
    // Where some slices cannot be read, the counts of references say nothing.
    bool all_slices_read = true;
    std::vector<LaneRow> lanes;
    for (Query rows = database.query("SELECT * FROM lane"); rows.step();) {
        bool read = false;
        surviving_damage(found, "", [&] {
            read = LaneCheck{database, lanes.emplace_back(read_lane(database, rows)), uses, found}.run();
        });
        all_slices_read &= read;
    }
    DamagedBlocks damaged;
    uses.for_each([&](const BlockUse& use) {
        if (auto damage = damage_in([&] { read_used_block(database, use); })) damaged[use.block] = *damage;
        if (all_slices_read) surviving_damage(found, "", [&] { check_references(database, use, found); });
    });
    if (!damaged.empty()) name_lost_bodies(database, damaged, lanes, found);
    check_strays(database, found);
    for (Query rows = uses.unused_rows(); all_slices_read && rows.step();)
        found.note(fmt::format("block {} is kept, and no message refers to it", rows.integer(0)));
}

/// SQLite checks the log's frames only as the first process opens the store, and drops all from a bad one on.
void check_log(Database& database, const Commit& synced, Inspection& found) {
    if (database.format() == 1) return;
    const auto root = static_cast<Pages::Number>(
        database.number("SELECT rootpage FROM sqlite_master WHERE name='counters'"));
    const auto would_lose_commits = [&] {
        Commit kept;
        scan_table(Pages{database.path(), database.format(), false}, root, [&](const RawRow& row) {
            const auto number = [&](std::size_t column) {
                const auto* value =
                    column < row.columns.size() ? std::get_if<std::int64_t>(&row.columns[column]) : nullptr;
                return value != nullptr ? *value : 0;
            };
            kept = {number(1), number(2)};
        });
        return synced.is_after(kept);
    };
    // A writer may start the log again during the first look, but only once while this reader is open.
    for (int looks = 0; looks < 2; ++looks)
        if (!would_lose_commits()) return;
    found.note("the log is damaged, and its last commits will be missing once no command has the store open");
}

}  // namespace

Inspection inspect(Database& database) {
    Inspection found;
    surviving_damage(found, "", [&] { check_structure(database, found); });
    surviving_damage(found, "", [&] { check_records(database, found); });
    surviving_damage(found, "", [&] { check_content(database, found); });
    return found;
}

void require_sound(const Database& database, const Inspection& inspection) {
    if (inspection.problem_count > 0) database.damaged(inspection.problems.front());
}

Inspection verify(Store& store) {
    Inspection found;
    surviving_damage(found, "", [&] {
        const Commit synced = store.locks().marks().synced.commit;
        const Hold hold{store, Access::read};
        found = inspect(hold.database());
        check_writable(hold.database(), found);
        check_log(hold.database(), synced, found);
    });
    return found;
}

}  // namespace qm::storage

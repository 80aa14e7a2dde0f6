#include "storage/upkeep/salvage.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "storage/commit/swap.h"
#include "storage/sql/schema.h"
#include "storage/upkeep/migration.h"
#include "storage/upkeep/raw_rows.h"

namespace qm::storage {
namespace {

// The store's tables, less their constraints: a damaged row must not displace a sound one.
constexpr const char* found_tables = R"(
PRAGMA journal_mode=OFF;PRAGMA synchronous=OFF;BEGIN;
CREATE TABLE record(kind,name,value,checksum);
CREATE TABLE lane(queue,kind,tag,id,depth,horizon,front,expiry,appended,history,checksum);
CREATE TABLE segment(id,lane,last,id_key,correl_key,checksum,slices,expiry);
CREATE INDEX in_order ON segment(lane,last);
CREATE TABLE block(id INTEGER PRIMARY KEY,checksum,ends,data);
CREATE TABLE counters(next,lineage,commits,stored,live,waste,checksum);
)";

bool is_segment(const RawRow& row, int format) {
    return row.id && row.columns.size() == (format == 1 ? 7 : 8) &&
           std::holds_alternative<std::string>(row.columns[6]);
}

/// The statement that takes a row of this shape, or null for one that a rebuild works out anew.
const char* insert_for(const RawRow& row, int format) {
    const std::size_t count = row.columns.size();
    if (count == 0) return nullptr;
    // A block's id is never used twice, so it does no harm to find one that was deleted.
    if (row.id && count == 4 && std::holds_alternative<std::string>(row.columns.back()))
        return "INSERT OR IGNORE INTO block VALUES(?,?,?,?)";
    if (row.doubtful) return nullptr;
    if (is_segment(row, format)) return "INSERT INTO segment VALUES(?,?,?,?,?,?,?,?)";
    if (row.id && count == 7) return "INSERT INTO counters VALUES(?,?,?,?,?,?,?)";
    if (row.id || !std::holds_alternative<std::string>(row.columns.front())) return nullptr;
    if (count == (format == 1 ? 3 : 4)) return "INSERT INTO record VALUES(?,?,?,?)";
    if (count == (format == 1 ? 9 : 11)) return "INSERT INTO lane VALUES(?,?,?,?,?,?,?,?,?,?,?)";
    return nullptr;
}

/// Every row that can be read of a database, sound or not, in a new one.
struct FoundRows {
    FoundRows(const Pages& pages, const Path& path, int format) : database(empty_file(path)) {
        database.set_format(format);
        database.execute(found_tables);
        unreadable_pages = scan_rows(pages, [&](RawRow& row) {
            const char* insert = insert_for(row, format);
            if (insert == nullptr) return;
            // A column that is the row's id is stored as NULL.
            if (is_segment(row, format) ||
                (row.id && std::holds_alternative<std::string>(row.columns.back())))
                row.columns.front() = *row.id;
            database.query_with(insert, row.columns).step();
        });
        if (format == 1)
            database.execute(
                "INSERT INTO counters(next) SELECT value FROM record WHERE CAST(kind AS TEXT)='counter'");
    }

    static const Path& empty_file(const Path& path) {
        remove_file(path);
        File::open_or_create(path);
        return path;
    }

    Database database;
    std::uint64_t unreadable_pages = 0;
};

/// How many synced commits the rows lack. It is 0 if that cannot be told.
std::int64_t commits_behind(Database& rows, const Commit& synced) {
    Commit found;
    damage_in([&] { found = read_counters(rows).commit; });
    return synced.is_after(found) ? synced.number - found.number : 0;
}

}  // namespace

Salvage::Salvage(Store& damaged, const Path& folder)
    : damaged_(damaged), folder_(folder), turn_(damaged.locks().write_turn()) {
    finish_swap(damaged.locks());
    Path path = damaged.database_path();
    int format = Store::format_version;
    if (file_status(path)) damage_in([&] { format = needs_migration(damaged.folder()) ? 1 : format; });
    const DraftFolder scratch{folder};
    if (format == 1 && has_hot_journal(damaged.folder()))
        path = copy_rolled_back(damaged.folder(), scratch.path());

    // What follows a bad frame is a torn tail, unless it is known to have been synced.
    const Commit synced = damaged.locks().marks().synced.commit;
    std::optional<FoundRows> found{std::in_place, Pages{path, format, false}, scratch.path() / "rows",
                                   format};
    const std::int64_t dropped_by_sqlite = commits_behind(found->database, synced);
    if (dropped_by_sqlite > 0) found.emplace(Pages{path, format, true}, scratch.path() / "rows", format);
    lost_commits_ = static_cast<std::uint64_t>(commits_behind(found->database, synced));
    // A bad frame can leave an older version of its page in force, whose rows all pass their checksums.
    const bool passed_bad_frame = std::cmp_less(lost_commits_, dropped_by_sqlite);
    unreadable_pages_ = std::max<std::uint64_t>(found->unreadable_pages, passed_bad_frame ? 1 : 0);

    Store::create(folder);
    write_store(Store::database_path(folder),
                [&](Database& draft) { losses_ = copy_readable(found->database, draft); });
}

void Salvage::replace_damaged(const Path& keep) {
    Store::fold_log(folder_);
    make_folder(keep, Permissions::owner_only);
    const Path path = damaged_.database_path();
    for (const Path& file : {path, log_path(path), journal_path(path)})
        if (::link(file.c_str(), (keep / file.filename()).c_str()) != 0 && errno != ENOENT)
            throw Failure::from_errno(errno, "keep", file);
    sync_folder(keep);
    swap_in(damaged_.locks(), Store::database_path(folder_), Content::other);
    turn_.reset();
    Store::make_log(damaged_.folder());
}

}  // namespace qm::storage

// A backup is a SQLite database with a store's tables, an application id of its own, and two more records:
// when it was taken, and a checksum of the tables that have none of their own.

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <cerrno>

#include "storage/files/user_file.h"
#include "storage/sql/schema.h"
#include "storage/system.h"
#include "storage/upkeep/block_uses.h"
#include "storage/upkeep/copy.h"
#include "storage/upkeep/hold.h"
#include "storage/upkeep/verify.h"

namespace qm::storage {
namespace {

constexpr std::uint64_t backup_step_bytes = 8 << 20;
constexpr std::string_view taken_name = "taken";
constexpr std::string_view checksum_name = "checksum";

std::int64_t tables_checksum(Database& database) {
    XXH64_hash_t hash = 0;
    const auto add = [&](Query rows, int columns) {
        while (rows.step())
            for (int column = 0; column < columns; ++column) {
                const std::string_view value = rows.bytes(column);
                hash = XXH3_64bits_withSeed(value.data(), value.size(), hash);
            }
    };
    add(database.query("SELECT * FROM record WHERE (kind,name)<>(?,?) ORDER BY kind,name", backup_record_kind,
                       checksum_name),
        3);
    add(database.query("SELECT * FROM lane ORDER BY queue,kind,tag"), 9);
    return static_cast<std::int64_t>(hash);
}

std::int64_t backup_fact(Database& database, std::string_view name) {
    Query query =
        database.query("SELECT value FROM record WHERE kind=? AND name=?", backup_record_kind, name);
    return query.step() ? query.integer(0) : 0;
}

void save_backup_fact(Database& database, std::string_view name, std::int64_t value) {
    database.run("INSERT INTO record VALUES(?,?,?)", backup_record_kind, name, value);
}

/// Blocks do not change and their ids only rise, so most can be copied ahead, a few at a time. The last step
/// takes those that are new, with everything else, and that is the instant which the backup shows.
void copy_in_steps(Store& store, Database& copy, const std::function<void(std::uint64_t)>& between_steps) {
    // Writers that outrun the copying are made to wait in the end.
    const std::uint64_t most_ahead = 2 * file_status(store.database_path()).value_or(FileStatus{}).size;
    std::uint64_t copied = 0;
    for (BlockId last = 0;; between_steps(copied)) {
        Hold hold{store};
        Database& source = hold.read();
        const std::uint64_t pause_at = copied < most_ahead ? copied + backup_step_bytes : UINT64_MAX;
        for (Query rows = source.query("SELECT * FROM block WHERE id>? ORDER BY id", last);
             copied < pause_at && rows.step();) {
            constexpr std::uint64_t row_cost = 256;
            copy.run_with_row("INSERT INTO block VALUES(?,?,?,?)", rows);
            last = rows.integer(0);
            copied += row_cost + rows.bytes(3).size();
        }
        if (copied >= pause_at) continue;
        copy_all_but_bodies(source, copy);
        return save_backup_fact(copy, taken_name, system().now().time_since_epoch().count());
    }
}

std::uint64_t fill_backup(Store& store, const Path& path,
                          const std::function<void(std::uint64_t)>& between_steps) {
    Database copy{path};
    begin_draft(copy, FileKind::backup);
    copy_in_steps(store, copy, between_steps);
    BlockUses uses{copy};
    uses.add_all();
    uses.remove_unused_rows();
    save_backup_fact(copy, checksum_name, tables_checksum(copy));
    const Inspection inspection = inspect(copy);
    if (inspection.problem_count > 0)
        throw Failure{Failure::Kind::damaged,
                      fmt::format("no backup is made of {}, as it is damaged: {}",
                                  store.database_path().native(), inspection.problems.front())};
    copy.run("COMMIT");
    return inspection.messages;
}

}  // namespace

std::optional<std::uint64_t> write_backup(Store& store, const Path& path, bool replace,
                                          const std::function<void(std::uint64_t)>& between_steps) {
    const Path partial = path.parent_path() / fmt::format(".qmkit-{}-{}.partial", ::getpid(),
                                                          system().now().time_since_epoch().count());
    const auto file = UserFile::open(partial, UserFile::IfPresent::give_up, UserFile::Readers::owner);
    if (!file) throw Failure::from_errno(EEXIST, "create", partial);
    const std::unique_ptr<const char, void (*)(const char*)> remover{
        partial.c_str(), [](const char* name) { ::unlink(name); }};
    ::chmod(partial.c_str(), 0600);  // A umask may have taken away even the owner's rights.
    const std::uint64_t messages = fill_backup(store, partial, between_steps);
    if (!(replace ? move_durably(partial, path) : file->rename_to_new(path))) return std::nullopt;
    sync_folder(path.parent_path());
    return messages;
}

Backup::Backup(const Path& path) : database_(std::make_unique<Database>(path)) {
    database_->execute("PRAGMA trusted_schema=OFF;BEGIN");
    check_format(*database_, FileKind::backup);
}

Backup::~Backup() = default;

Time Backup::taken() const {
    return Time{Duration{backup_fact(*database_, taken_name)}};
}

std::optional<std::string> Backup::record(std::string_view kind, std::string_view name) const {
    Query query = database_->query("SELECT value FROM record WHERE kind=? AND name=?", kind, name);
    if (!query.step()) return std::nullopt;
    return std::string{query.bytes(0)};
}

Inspection Backup::verify() const {
    Inspection inspection = inspect(*database_);
    if (inspection.problem_count == 0 &&
        backup_fact(*database_, checksum_name) != tables_checksum(*database_))
        inspection.note("the definitions and records fail their checksum");
    return inspection;
}

std::uint64_t Backup::unpack(const Path& folder) const {
    const Inspection inspection = verify();
    require_sound(*database_, inspection);
    Store::create(folder);
    rebuild(*database_, Store::database_path(folder));
    return inspection.messages;
}

void replace_store(Store& store, const Path& source) {
    Hold hold{store};
    try {
        if (Store::exists(store.folder())) hold.read();
    } catch (const Failure& failure) {
        if (failure.kind() == Failure::Kind::busy) throw;
    }
    hold.replace_database(Store::database_path(source), Hold::Content::other);
}

}  // namespace qm::storage

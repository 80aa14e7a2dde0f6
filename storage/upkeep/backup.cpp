// A backup is a SQLite database with a store's tables, an application id of its own, and two more records:
// when it was taken, and a checksum of all its records and lanes together, so that none can go missing.

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <cerrno>

#include "storage/commit/hold.h"
#include "storage/commit/swap.h"
#include "storage/files/user_file.h"
#include "storage/sql/record_table.h"
#include "storage/sql/schema.h"
#include "storage/system.h"
#include "storage/upkeep/rebuild.h"
#include "storage/upkeep/verify.h"

namespace qm::storage {
namespace {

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

/// Facts are decimal text, or in format 1 integers, which SQLite reads alike.
std::int64_t backup_fact(Database& database, std::string_view name) {
    return database.number("SELECT value FROM record WHERE kind=? AND name=?", backup_record_kind, name);
}

void save_backup_fact(Database& database, std::string_view name, std::int64_t value) {
    write_record(database, backup_record_kind, name, std::to_string(value));
}

std::uint64_t fill_backup(Store& store, const Path& path,
                          const std::function<void(std::uint64_t)>& progress) {
    Database copy{path};
    begin_draft(copy, FileKind::backup);
    {
        Hold hold{store, Access::read};
        hold.sync(hold.latest());
        save_backup_fact(copy, taken_name, system().now().time_since_epoch().count());
        copy_whole(hold.database(), copy, progress);
    }
    save_backup_fact(copy, checksum_name, tables_checksum(copy));
    const Inspection inspection = inspect(copy);
    require_sound(copy, inspection);
    finish_draft(copy, FileKind::backup);
    return inspection.messages;
}

}  // namespace

std::optional<std::uint64_t> write_backup(Store& store, const Path& path, bool replace,
                                          const std::function<void(std::uint64_t)>& progress) {
    const Path partial = path.parent_path() / fmt::format(".qmkit-{}-{}.partial", ::getpid(),
                                                          system().now().time_since_epoch().count());
    const auto file = UserFile::open(partial, UserFile::IfPresent::give_up, UserFile::Readers::owner);
    if (!file) throw Failure::from_errno(EEXIST, "create", partial);
    const std::unique_ptr<const char, void (*)(const char*)> remover{
        partial.c_str(), [](const char* name) { ::unlink(name); }};
    ::chmod(partial.c_str(), 0600);  // A umask may have taken away even the owner's rights.
    const std::uint64_t messages = fill_backup(store, partial, progress);
    if (!(replace ? move_durably(partial, path) : file->rename_to_new(path))) return std::nullopt;
    sync_folder(path.parent_path());
    return messages;
}

Backup::Backup(const Path& path) : database_(std::make_unique<Database>(path, Database::Mode::immutable)) {
    database_->execute("PRAGMA trusted_schema=OFF;BEGIN");
    check_format(*database_, FileKind::backup);
}

Backup::~Backup() = default;

Time Backup::taken() const {
    return Time{Duration{backup_fact(*database_, taken_name)}};
}

std::optional<std::string> Backup::record(std::string_view kind, std::string_view name) const {
    return RecordTable{*database_, Access::read}.find(kind, name);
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
    Store::fold_log(source);
    {
        const Turn turn = store.locks().write_turn();
        swap_in(store.locks(), Store::database_path(source), Content::other);
    }
    Store::make_log(store.folder());
}

}  // namespace qm::storage

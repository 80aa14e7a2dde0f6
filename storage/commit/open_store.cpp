#include "storage/commit/open_store.h"

#include <cerrno>

#include "storage/commit/swap.h"
#include "storage/files/stops.h"
#include "storage/sql/schema.h"
#include "storage/store.h"
#include "storage/upkeep/migration.h"

namespace qm::storage {
namespace {

using Mode = Database::Mode;

// The cache keeps its small default, so that a large commit streams to the disk. Debian turns secure_delete
// on, which would rewrite every freed page.
constexpr const char* writer_settings = "PRAGMA synchronous=NORMAL;PRAGMA secure_delete=OFF";

std::unique_ptr<OpenStore> open_to_read(const Path& path, Mode mode, const LockFile& locks,
                                        const Failure& why) {
    auto opened = std::make_unique<OpenStore>(path, mode, locks);
    opened->read_only = why;
    return opened;
}

/// Without the log's index, which there is no room or no right to make.
std::unique_ptr<OpenStore> open_alone(const Path& path, const LockFile& locks, const Failure& why) {
    const bool has_log = file_status(log_path(path)).value_or(FileStatus{}).size > 0;
    return open_to_read(path, has_log ? Mode::read_alone : Mode::immutable, locks, why);
}

std::unique_ptr<OpenStore> open_to_write(const Path& path, const LockFile& locks) {
    try {
        auto opened = std::make_unique<OpenStore>(path, Mode::read_write, locks);
        opened->database.execute(writer_settings);
        // SQLite has made the log by now, unless the file is a copy that VACUUM INTO took out of that mode.
        if (!file_status(log_path(path))) opened->database.execute("PRAGMA journal_mode=WAL");
        opened->log.emplace(opened->database, locks, read_counters(opened->database).commit);
        return opened;
    } catch (const Failure& failure) {
        if (failure.kind() != Failure::Kind::disk_full) throw;
        return open_alone(path, locks, failure);
    }
}

std::unique_ptr<OpenStore> open_format_1(const Path& folder, const LockFile& locks, const Failure& why) {
    // SQLite would take a torn journal for a hot one.
    if (!has_hot_journal(folder))
        return open_to_read(Store::database_path(folder), Mode::immutable, locks, why);
    // The copy stays readable once its name has gone.
    const DraftFolder scratch{std::filesystem::temp_directory_path()};
    return open_to_read(copy_rolled_back(folder, scratch.path()), Mode::immutable, locks, why);
}

/// Null if a swap must first be finished, or a migration tried.
std::unique_ptr<OpenStore> open_as_it_is(const Path& folder, const LockFile& locks,
                                         const std::optional<Failure>& unmigrated) {
    const Path path = Store::database_path(folder);
    const std::optional<Failure>& read_only = locks.read_only();
    // The first to open the store rebuilds the log's index, and others wait for that.
    const StopsDeferred unstoppable;
    const ByteLock names = locks.lock_names(ByteLock::Kind::shared);
    if (file_status(next_path(folder)))
        return read_only ? open_to_read(next_path(folder), Mode::immutable, locks, *read_only) : nullptr;
    if (needs_migration(folder)) {
        const std::optional<Failure>& why = read_only ? read_only : unmigrated;
        return why ? open_format_1(folder, locks, *why) : nullptr;
    }
    if (!read_only) return open_to_write(path, locks);
    if (!file_status(log_path(path)) || !file_status(index_path(path)))
        return open_alone(path, locks, *read_only);
    return open_to_read(path, Mode::read, locks, *read_only);
}

}  // namespace

OpenStore::OpenStore(const Path& path, Mode mode, const LockFile& locks)
    : generation(locks.marks().generation), database(path, mode) {
    database.set_patience(locks.patience());
    check_format(database);
}

std::unique_ptr<OpenStore> OpenStore::open(const LockFile& locks, std::optional<Failure>& unmigrated) {
    const Path folder = locks.file().path().parent_path();
    for (;;) {
        if (auto opened = open_as_it_is(folder, locks, unmigrated)) return opened;
        if (file_status(next_path(folder))) {
            finish_swap(locks);
        } else if (unmigrated = migrate(locks); !unmigrated) {
            Store::make_log(folder);
        }
    }
}

}  // namespace qm::storage

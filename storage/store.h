#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>

#include "storage/failure.h"
#include "storage/files/lock.h"

namespace qm::storage {

class LockFile;
struct OpenStore;

/// One manager's messages and records: a folder with a SQLite database, its write-ahead log and a lock file.
/// Any number of processes may have it open. All work goes through a `Transaction`.
class Store {
public:
    /// The newest store format that this build reads, and the one that it writes.
    static constexpr int format_version = 2;
    static constexpr std::chrono::seconds usual_patience{30};

    /// Fills an empty folder with an empty store.
    static void create(const Path& folder);
    static bool exists(const Path& folder);
    /// Moves all that the log holds into the database, and removes the log. Nobody may have the store open.
    static void fold_log(const Path& folder);
    /// Gives a new database its log, with the reserve for a full disk. It reports no failure.
    static void make_log(const Path& folder);
    /// As `DraftFolder::publish`, for a folder that holds a store.
    static bool publish(const DraftFolder& draft, const Path& target);

    /// The first transaction migrates an older store, and refuses a damaged or newer one. A transaction that
    /// writes waits up to `patience` for its turn.
    explicit Store(Path folder, Duration patience = usual_patience);
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    /// After bulk work it starts the log again, which keeps the store quick to open.
    ~Store();

    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] Path database_path() const { return database_path(folder_); }
    static Path database_path(const Path& folder);
    /// A file that is written after every commit, for those who wait for a change.
    static Path path_to_watch(const Path& folder);
    /// Whether it can only be read: its folder cannot be written, or it cannot yet be migrated.
    [[nodiscard]] bool read_only();

    /// The number of the commit that the last transaction to end with `Sync::later` would have synced.
    [[nodiscard]] std::int64_t put_off() const { return put_off_; }
    /// Returns once the commit with this number is on the disk.
    void sync(std::int64_t commit);
    /// Copies the log into the database and starts it again, unless a reader is in the way.
    void shorten_log();

    /// The right to run this manager's channels. It does not exclude transactions.
    [[nodiscard]] Turn forwarding_turn(Duration patience) const;
    /// For storage alone.
    [[nodiscard]] const LockFile& locks() const { return *locks_; }

private:
    friend class Hold;

    /// Opens the database if it is not open. Throws Failure (busy) after a restore or a salvage.
    OpenStore& open();
    /// Throws `cause`, and adds that a commit of this connection's may be stored, if one is not yet synced.
    [[noreturn]] void fail_to_sync(const Failure& cause) const;

    Path folder_;
    std::unique_ptr<LockFile> locks_;
    std::unique_ptr<OpenStore> opened_;
    std::optional<std::uint64_t> content_;
    /// Why the last try at a migration failed.
    std::optional<Failure> unmigrated_;
    /// The number of this connection's last commit that changed anything.
    std::int64_t committed_ = 0;
    std::int64_t put_off_ = 0;
    /// The latest commit that this connection knows to be on the disk.
    std::int64_t synced_ = 0;
};

}  // namespace qm::storage

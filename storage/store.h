#pragma once

#include <memory>

#include "storage/files/lock.h"

namespace qm::storage {

class Database;

/// One manager's messages and records: a folder with a SQLite database, its journal and a lock file.
/// Any number of processes may have it open. All work goes through a `Transaction`.
class Store {
public:
    /// The newest store format that this build reads, and the one that it writes.
    static constexpr int format_version = 1;
    static constexpr std::chrono::seconds usual_patience{30};

    /// Fills an empty folder with an empty store.
    static void create(const Path& folder);
    static bool exists(const Path& folder);
    /// As `DraftFolder::publish`, for a folder that holds a store.
    static bool publish(const DraftFolder& draft, const Path& target);

    /// Opens the store. A damaged or newer one is refused by the first transaction. A transaction waits
    /// up to `patience` for its turn.
    explicit Store(Path folder, Duration patience = usual_patience);
    Store(const Store&) = delete;
    Store& operator=(const Store&) = delete;
    ~Store();

    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] Path database_path() const { return database_path(folder_); }
    static Path database_path(const Path& folder);
    /// A file that is written after every commit, for those who wait for a change.
    static Path path_to_watch(const Path& folder) { return database_path(folder); }
    /// Whether it can only be read.
    [[nodiscard]] bool read_only() { return false; }

    /// The right to run this manager's channels. It does not exclude transactions.
    [[nodiscard]] Turn forwarding_turn(Duration patience) const;

private:
    friend class Hold;
    friend class Transaction;

    /// The lock file's content: how often the database has been replaced, and how often by one with other
    /// messages. It matters only to processes that have the store open, so it is never synced.
    struct Generation {
        std::uint64_t file = 0;
        std::uint64_t content = 0;
    };
    [[nodiscard]] Generation read_generation() const;

    static Path journal_path(const Path& folder);
    [[nodiscard]] Turn transaction_turn() const;
    /// Opens the database on first use, and again after a compaction. Throws Failure (busy) after a restore.
    /// Call it only during a transaction's turn.
    Database& database();

    Path folder_;
    Duration patience_;
    File lock_file_;
    std::unique_ptr<Database> database_;
    std::optional<Generation> generation_;
};

}  // namespace qm::storage

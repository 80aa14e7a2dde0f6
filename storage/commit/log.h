#pragma once

#include "storage/commit/lock_file.h"
#include "storage/sql/database.h"

namespace qm::storage {

/// The frames at which a log is checkpointed. That costs four syncs, and a process that opens the store alone
/// reads every frame.
inline constexpr std::int64_t long_log = 128;

/// Room for a long log, and for a large removal on a full disk.
inline constexpr std::int64_t log_reserve = 3 << 20;

/// Which of the space that a store holds back for a full disk a commit may use.
enum class Reserve {
    /// The commit fails unless it leaves all of it.
    kept,
    /// For a commit that only removes messages.
    usable,
};

/// A store's write-ahead log, as one connection uses it. SQLite writes and recovers it by its own protocol,
/// with `synchronous=NORMAL`. This adds one sync after each commit, outside the write turn, so that the syncs
/// of several writers overlap. Each call throws Failure.
class Log {
public:
    /// The database must have been read, and its names must still be locked.
    Log(Database& database, const LockFile& locks, const Commit& latest);
    Log(const Log&) = delete;
    Log& operator=(const Log&) = delete;

    // In the write turn, before a transaction:
    /// Whether the log is long enough for a checkpoint.
    bool wants_checkpoint(const Marks& marks);
    /// Copies the log into the database, unless a reader is in the way, so that the coming commit starts it
    /// again. It cannot be left until after the commit: the next process to open the store would not know of
    /// it.
    void checkpoint(const Marks& marks);

    // In the write turn, in a transaction:
    /// Sets aside the room that the checkpoint of this commit will need, and commits.
    void commit(Reserve reserve);
    /// Has the next writer start the log again, and give back the space that a failed transaction took.
    void note_failed_write() const;

    // Outside the write turn:
    /// Returns once the commit is on the disk.
    void sync(const Commit& commit);

    /// Whether this connection has left the log long, and so slow to open.
    [[nodiscard]] bool needs_shortening() const { return written_in_bulk_ || is_busy(); }
    /// Makes the next write turn start the log again, and give back its space beyond the reserve.
    void shorten_next() { shortening_ = true; }

private:
    /// Such a connection lets the log grow longer, which spares it syncs. Nobody else pays for that: while it
    /// has the store open, the log's index is kept.
    [[nodiscard]] bool is_busy() const { return small_commits_ >= 64; }
    /// How many frames longer.
    [[nodiscard]] std::int64_t allowance() const;
    void reserve_log();
    void reserve_pages(Reserve reserve);
    [[nodiscard]] bool is_in_doubt(const Marks& marks) const;
    void write_again(const Commit& commit);
    void sync_or_mark_failed(const File& file) const;

    Database& database_;
    const LockFile& locks_;
    File file_;
    /// The commit that was the latest as the store was opened.
    Commit seen_;
    LogLength length_;
    /// As of this connection's last commit.
    std::uint64_t file_size_ = 0;
    std::int64_t small_commits_ = 0;
    bool written_in_bulk_ = false;
    bool shortening_ = false;
};

}  // namespace qm::storage

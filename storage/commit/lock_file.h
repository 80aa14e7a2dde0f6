#pragma once

#include <cstdint>
#include <optional>

#include "storage/failure.h"
#include "storage/files/lock.h"
#include "storage/sql/counters.h"

namespace qm::storage {

/// How often the database has been replaced, and how often by one with other messages.
struct Generation {
    std::uint64_t file = 0;
    std::uint64_t content = 0;

    bool operator==(const Generation&) const = default;
};

struct LogLength {
    std::int64_t frames = 0;
    /// After a reader has kept the log from being reused: the length at which to try again.
    std::int64_t retry_at = 0;
};

/// What the processes that use a store tell each other. It is never synced, and is safe to lose.
struct Marks {
    /// Whatever version of this a power cut leaves, it was true when it was written.
    struct Synced {
        Commit commit;
        std::int64_t checksum = 0;
    };

    Generation generation;
    LogLength log;
    /// The latest commit that anybody has begun to sync.
    Commit attempted;
    /// A commit that is on the disk, with all before it.
    Synced synced;
    /// The lineage of a log whose sync has failed, until it has been written again.
    std::int64_t failed = 0;
};

/// A store's locks, and its `Marks`.
class LockFile {
public:
    LockFile(const Path& folder, Duration patience);

    [[nodiscard]] const File& file() const { return file_; }
    [[nodiscard]] Duration patience() const { return patience_; }
    /// Why the store's folder cannot be written, if so.
    [[nodiscard]] const std::optional<Failure>& read_only() const { return read_only_; }

    /// The right to write, to checkpoint, and to replace the database.
    [[nodiscard]] Turn write_turn() const;
    [[nodiscard]] Turn forwarding_turn(Duration patience) const;
    /// The database and its log are opened under a shared lock, and replaced under a sole one.
    [[nodiscard]] ByteLock lock_names(ByteLock::Kind kind) const;
    /// Held from before a sync until its outcome is marked.
    [[nodiscard]] ByteLock announce_sync() const;
    [[nodiscard]] bool another_is_syncing() const;

    [[nodiscard]] Marks marks() const;
    /// Throws Failure. The new database starts with an empty log.
    void start_generation(const Generation& generation) const;
    // These fail silently.
    void mark_length(const LogLength& length) const;
    void mark_attempted(const Commit& commit) const;
    void mark_synced(const Commit& commit) const;
    void mark_failed(std::int64_t lineage) const;

private:
    Duration patience_;
    std::optional<Failure> read_only_;
    File file_;
};

}  // namespace qm::storage

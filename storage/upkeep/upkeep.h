#pragma once

#include <functional>

#include "storage/store.h"

// Work on a store as a whole. No transaction may be open on it. Each call throws Failure.

namespace qm::storage {

class Database;

struct Inspection {
    /// `problems` describes only the first so many.
    static constexpr std::size_t most_described = 100;

    std::uint64_t messages = 0;
    std::uint64_t problem_count = 0;
    std::vector<std::string> problems;

    void note(std::string problem) {
        if (++problem_count <= most_described) problems.push_back(std::move(problem));
    }
};

/// Reads the whole store, and checks SQLite's structure and all that the tables promise of each other. Damage
/// is reported, not thrown. It works on a snapshot.
Inspection verify(Store& store);

struct Compaction {
    std::uint64_t bytes_before = 0;
    std::uint64_t bytes_after = 0;
};

/// Replaces the database by a new one that holds only what is live, and the log by an empty one. Other
/// commands wait meanwhile, and then go on. A damaged store is left as it is.
Compaction compact(Store& store);

/// Writes what is live in a snapshot of the store to a private file at an absolute path, which appears whole,
/// verified and synced, or not at all. `progress` gets the bytes copied so far, and may throw to abandon the
/// backup. Returns the number of messages, or nothing if the file exists and is not to be replaced.
std::optional<std::uint64_t> write_backup(Store& store, const Path& path, bool replace,
                                          const std::function<void(std::uint64_t)>& progress);

/// A file that `write_backup` made. It is never changed.
class Backup {
public:
    /// Refuses what is not a backup, or one of a newer format.
    explicit Backup(const Path& path);
    ~Backup();

    [[nodiscard]] Time taken() const;
    [[nodiscard]] std::optional<std::string> record(std::string_view kind, std::string_view name) const;
    [[nodiscard]] Inspection verify() const;
    /// Verifies it, makes a store of it in an empty folder, and returns the number of its messages.
    [[nodiscard]] std::uint64_t unpack(const Path& folder) const;

private:
    std::unique_ptr<Database> database_;
};

/// Moves the database of the store in `source`, which nobody uses, into `store` in one step, however damaged
/// that is. A connection that has used the old one fails from then on, since its claims and cursors mean
/// nothing in the new one.
void replace_store(Store& store, const Path& source);

}  // namespace qm::storage

#pragma once

#include <optional>

#include "storage/access.h"
#include "storage/commit/open_store.h"
#include "storage/store.h"

namespace qm::storage {

/// One SQL transaction on a store, beneath messages and records: a snapshot, or a write in its turn.
/// Destruction undoes it. Each call throws Failure.
class Hold {
public:
    /// Refuses a store that has lost commits which were known to be on the disk.
    Hold(Store& store, Access access);
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { end(); }

    [[nodiscard]] Database& database() const { return opened_->database; }
    /// As they were at the start, and then with this transaction's changes.
    Counters& counters() { return counters_; }
    /// The number of the latest commit that it has seen or made.
    [[nodiscard]] std::int64_t latest() const { return found_.commit.number; }

    /// Commits, if anything has changed, and ends the turn. Returns whether anything had.
    bool commit(Reserve reserve = Reserve::kept);
    /// The same, even if nothing has.
    void force_commit(Reserve reserve);
    /// Returns once the commit with this number is on the disk. Call it on a snapshot, or after `commit`.
    void sync(std::int64_t number, Sync when = Sync::now);

private:
    void begin(Access access);
    void end() noexcept;

    Store& store_;
    OpenStore* opened_ = nullptr;
    std::optional<Turn> turn_;
    Counters found_;
    Counters counters_;
    std::int64_t changes_before_ = 0;
};

}  // namespace qm::storage

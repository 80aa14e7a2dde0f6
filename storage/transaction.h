#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "storage/access.h"
#include "storage/claim.h"
#include "storage/lane.h"

namespace qm::storage {

class Store;
struct ExpiringRow;

/// A named value. libqm keeps definitions and state in records, and storage does not look inside them.
struct Record {
    std::string name;
    std::string value;
};

/// How much removing a call should do. It is counted as if all were bytes of bodies.
struct Effort {
    /// What takes a fraction of a small command's time, and what holds the store for about 20 ms.
    static constexpr std::uint64_t glance = 512 << 10, step = 32 << 20;

    std::uint64_t most = UINT64_MAX;
    /// It goes on past `most` until it has removed this many messages.
    std::uint64_t least_removed = 1;
};

/// One atomic step on a store, from construction until `commit` or destruction, which undoes everything.
/// Keep it short, and never hold one while waiting on a pipe, a terminal, a child or another store.
///
/// A snapshot (`Access::read`) takes changes too, so that work can be rehearsed on it, and forgets them as it
/// ends. What is appended to one counts towards the lane's depth, and cannot be read back.
class Transaction {
public:
    /// A snapshot first syncs what it shows, if `sync` says so and no writer has yet.
    explicit Transaction(Store& store, Access access = Access::write, Sync sync = Sync::now);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    /// Ends the transaction, and returns once its changes and all that it has read are on the disk. That
    /// costs nothing if it has only read what was there already. Other writers go on during the sync.
    void commit(Sync sync = Sync::now);
    [[nodiscard]] bool is_snapshot() const;
    /// The commit wakes the consumers of the queues to which it adds. This makes it wake all.
    void wake_every_consumer();

    std::optional<std::string> record(std::string_view kind, std::string_view name);
    /// The records whose names start with `prefix` and sort after `after`, in name order.
    std::vector<Record> records(std::string_view kind, std::string_view prefix = {},
                                std::string_view after = {}, std::int64_t limit = -1);
    /// The names alone, so those of records with a damaged value too.
    std::vector<std::string> record_names(std::string_view kind, std::string_view prefix = {});
    void put_record(std::string_view kind, std::string_view name, std::string_view value);
    /// Returns whether there was one.
    bool erase_record(std::string_view kind, std::string_view name);

    /// The first of `count` numbers that this store never gives out again.
    std::uint64_t reserve_numbers(std::uint64_t count);

    /// Makes an empty lane known, for the `queue_depths` view. Appending to one does so too.
    void create(const Lane& lane);
    /// A queue's known lanes, by kind and then by tag.
    std::vector<LaneState> lanes(std::string_view queue);
    LaneState state(const Lane& lane);
    /// The messages in a queue's sent and ready lanes.
    std::uint64_t depth(std::string_view queue);

    /// The next batch, without its bodies, or nothing at the end. Moves the cursor past it.
    /// Throws Failure (damaged) at a damaged row, or at the end if it has met too few messages.
    std::optional<Batch> next(Cursor& cursor);
    /// Brings the bodies of a batch into memory.
    void load(Batch& batch);
    /// The bytes that `next` and `load` have read. It bounds a step's memory, and its hold on the store.
    [[nodiscard]] std::uint64_t bytes_read() const;

    /// Adds the messages at the end of the lane, or of their priority in it. Stored bodies are shared, not
    /// copied. The batch must be new, or have been read in this transaction, or be claimed.
    void append(const Lane& lane, const Batch& batch, Order order);
    /// Adds the messages, in the order given, ahead of everything in the lane.
    void prepend(const Lane& lane, std::span<const Batch> batches);
    /// Takes the messages out of the lane that they were read from. Any that have gone are ignored.
    void remove(const Batch& batch);
    /// The same, and counts them as expired.
    void remove_expired(const Batch& batch);
    /// Gives the messages the batch's descriptor, where they stand.
    void amend(const Batch& batch);
    /// Removes every message of the lane, damaged ones too, and returns how many. If they are many, `commit`
    /// frees their space afterwards, in short steps.
    std::uint64_t clear(const Lane& lane);
    /// Removes the messages that have expired by `now` and are not claimed, and reads no rows but theirs.
    /// Returns false if `effort` has left some. `before_removing` sees each batch of them, which may be
    /// joined, and may append to other lanes. It passes over damaged rows.
    bool expire(const Lane& lane, Time now, const std::function<void(const Batch&)>& before_removing = {},
                Effort effort = {});
    /// Clears the lane and forgets it.
    void erase(const Lane& lane);
    /// The same for those of a queue's lanes whose depth and counts are damaged, unless it is in use.
    void erase_damaged_lanes(std::string_view queue);

    /// Hides the messages from other consumers for as long as the result lives. Not in a snapshot.
    Claim claim(std::span<const Batch> batches);
    /// The same, as part of a claim that is empty or holds others.
    void widen(Claim& claim, std::span<const Batch> batches);
    /// Takes those that a consumer has claimed out of a batch that was read from a lane.
    void drop_claimed(Batch& batch);
    /// Whether a live consumer has claimed any message of the queue.
    bool has_claims(std::string_view queue);
    /// Starts an invisible lane for an atomic put, and clears those of puts that died.
    Staging stage();
    void clear_dead_staging();

private:
    struct State;

    /// Returns the effort that it took.
    std::uint64_t expire_row(const Lane& lane, const ExpiringRow& place, Time now,
                             const std::function<void(const Batch&)>& before_removing);
    static void clear_leftovers(Store& store, std::vector<Lane> lanes);

    std::unique_ptr<State> state_;
};

}  // namespace qm::storage

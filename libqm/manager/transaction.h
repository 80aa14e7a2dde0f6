#pragma once

#include <functional>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "libqm/manager/identity.h"
#include "libqm/manager/manager.h"
#include "libqm/manager/manager_store.h"
#include "libqm/manager/outgoing.h"
#include "storage/codec.h"
#include "storage/transaction.h"

namespace qm {

using storage::Batch;
using storage::Lane;
using storage::Sync;

/// One atomic, durable step on a manager, with the contract of `storage::Transaction`. For libqm alone.
///
/// A struct with `fields` (see storage/codec.h) and a `record_kind` can be kept in the store under a name.
class Transaction {
public:
    /// Throws Error (2059) if the manager must be running and is not.
    explicit Transaction(Manager& manager) : Transaction(manager, manager.need()) {}
    Transaction(Manager& manager, Manager::Need need)
        : Transaction(manager, need, storage::Access::write, Sync::now) {}
    void commit(Sync sync = Sync::now);
    [[nodiscard]] bool is_snapshot() const { return store_.is_snapshot(); }

    [[nodiscard]] Manager& manager() const { return manager_; }
    [[nodiscard]] const std::string& manager_name() const { return manager_.name(); }
    [[nodiscard]] const Identity& identity() const { return identity_; }
    /// Throws Error (2059) if the manager has been ended.
    void require_running() const;
    /// The time at which the transaction began.
    [[nodiscard]] Time now() const { return now_; }
    storage::Transaction& store() { return store_; }

    /// The first of `count` new, consecutive message ids.
    MessageId new_ids(std::uint64_t count) { return manager_.new_ids(count); }
    /// Notes that the transaction leaves work for a channel, so that it is found even if this process dies.
    void note_outgoing() { outgoing_ = true; }
    /// The same, for messages put in a lane of a transmission queue.
    void note_outgoing(const Lane& lane);
    /// True only the first time that it is asked: see state/bulletin.h.
    bool is_first_look_at_clusters() { return !std::exchange(has_looked_at_clusters_, true); }

    /// Notes dead letters, of which the user is warned once they are committed.
    void note_dead_letters(const DeadLettered& more) { add_to(dead_lettered_, more); }
    /// Has `work` done as the first part of `commit`: for what is kept up once, however many batches pass.
    void before_commit(std::function<void()> work) { last_work_.push_back(std::move(work)); }

    template <class T>
    std::optional<T> find(std::string_view name) {
        const auto bytes = store_.record(T::record_kind, name);
        if (!bytes) return std::nullopt;
        return storage::decode<T>(*bytes);
    }
    /// Those whose names start with `prefix`, in name order.
    template <class T>
    std::vector<T> list(std::string_view prefix = {}) {
        std::vector<T> values;
        for (const auto& record : store_.records(T::record_kind, prefix))
            values.push_back(storage::decode<T>(record.value));
        return values;
    }
    template <class T>
    void save(std::string_view name, const T& value) {
        store_.put_record(T::record_kind, name, storage::encode(value));
    }
    template <class T>
    bool erase(std::string_view name) {
        return store_.erase_record(T::record_kind, name);
    }

protected:
    Transaction(Manager& manager, Manager::Need need, storage::Access access, Sync sync);

private:
    Manager& manager_;
    storage::Transaction store_;
    Identity identity_;
    Time now_;
    bool outgoing_ = false;
    bool has_looked_at_clusters_ = false;
    std::set<Lane> outgoing_lanes_;
    std::vector<DeadLettered> dead_lettered_;
    std::vector<std::function<void()>> last_work_;
};

/// The manager as it is at one instant. It holds up no writer, and works where the home is read-only. Changes
/// can be rehearsed on it, and are forgotten as it ends.
class Snapshot : public Transaction {
public:
    /// `Sync::later` is for a look that nobody is shown, and on which only a later transaction acts.
    explicit Snapshot(Manager& manager, Sync sync = Sync::now) : Snapshot(manager, manager.need(), sync) {}
    Snapshot(Manager& manager, Manager::Need need, Sync sync = Sync::now)
        : Transaction(manager, need, storage::Access::read, sync) {}
};

}  // namespace qm

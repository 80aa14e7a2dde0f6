#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "libqm/base/report_options.h"
#include "libqm/manager/transaction.h"
#include "libqm/queues/message.h"
#include "libqm/routing/resolve.h"

namespace qm {

class Publisher;
class Reporter;

/// What became of a batch: its first `accepted` messages were stored, and the `refused` after them were not.
/// Any after those have not been tried, and may be offered again.
struct Outcome {
    std::size_t accepted = 0;
    std::size_t refused = 0;
    /// Set if any were refused.
    std::optional<Error> refusal;
};

/// Whether the same put may succeed later with no change of route: the queue is full or inhibited.
bool is_temporary(Reason reason);

/// How many of the batch's first messages are no longer than `limit` (`accepted`), and how many after those
/// are (`refused`). It reads the bodies only if it must.
Outcome sort_by_length(Transaction& tx, Batch& batch, std::size_t limit);

/// What the puts of a `Delivery` that stores nothing would have done.
struct DryRun {
    /// Some messages, with the descriptor that they would have in the lane.
    struct Landing {
        Lane lane;
        Batch batch;
        /// They are for a streaming queue.
        bool is_copy = false;
        /// The lane is a transmission queue's.
        bool transmits = false;
    };

    /// How much deeper each queue would be.
    std::map<std::string, std::int64_t> gained;
    /// In order. The caller may take them away.
    std::vector<Landing> landings;
    /// What became of each subscription's copies.
    std::vector<std::pair<const Object*, PublishTally>> copies;
};

/// Stores messages at addresses, during one transaction in which no definition changes. Every message reaches
/// a queue this way, so the queue's defaults, limits and streaming queue always apply.
class Delivery {
public:
    /// `job` is the reroute job that makes the puts, and so may use the queues that it has leased.
    explicit Delivery(Transaction& tx, std::uint64_t job = 0) : tx_(tx), job_(job) {}
    Delivery(const Delivery&) = delete;
    Delivery& operator=(const Delivery&) = delete;

    /// Makes the puts part of a run that outlasts this transaction. Call it before anything else.
    void belong_to(OpenHandle& handle) { given_handle_ = &handle; }

    /// From now on, puts have their true outcomes and are only noted in `dry_run`. The turns among a
    /// cluster's members still move on, so the transaction must not be committed.
    void store_nothing(DryRun& dry_run) { dry_run_ = &dry_run; }
    /// Null unless it stores nothing.
    [[nodiscard]] DryRun* dry_run() const { return dry_run_; }

    [[nodiscard]] Transaction& tx() const { return tx_; }
    /// The manager's own attributes.
    const Object& manager();
    /// Resolves each address once. Only the first few that lead nowhere get a cure of their own.
    const Route& route(const Address& address) { return inlet(address).route; }
    /// The longest body that the address takes.
    std::size_t length_limit(const Address& address);
    /// The refusal for a body of this length, which is above `length_limit`.
    Error too_long(const Address& address, std::size_t length);
    /// The refusal, if the address could not take `count` messages even if it were empty.
    std::optional<Error> never_takes(const Address& address, std::uint64_t count);

    /// Stores as many of the batch's first messages as the address takes. It removes nothing from the lane
    /// that they came from. `hops` is the number of channels that they have crossed on this journey.
    Outcome put(const Address& address, Batch&& batch, std::uint32_t hops = 0);

    /// Has the commit put a report for each of the messages, if they ask for this kind. `exception` is why
    /// they could not be delivered. `put` itself reports arrivals.
    void report(const Batch& batch, ReportKind kind, Reason exception = Reason::none);
    /// Takes messages that a consumer has got off their queue, and reports their delivery.
    void remove_delivered(const Batch& batch);

    /// If the address leads to a topic with several subscribers: how many messages a `storage::Joiner` should
    /// make one batch of, so that their copies share their descriptors. Otherwise 0.
    std::size_t most_to_join(const Address& address);
    /// Whether it has made so many copies for subscribers that further puts should wait for another
    /// transaction.
    [[nodiscard]] bool has_done_enough() const;

    /// Runs `puts`, whose calls on this object have their true outcomes and leave no trace.
    void rehearse(const std::function<void()>& puts);
    /// What has gone amiss in the puts that led to topics.
    [[nodiscard]] const PublishTally& publications() const { return publications_; }

private:
    /// A route, and what its definitions mean for a put.
    struct Inlet {
        Route route;
        /// Why nothing can be put there.
        std::optional<Error> barrier;
        /// The refusal when it is full, made once.
        std::optional<Error> full;
        Lane lane;
        storage::Order order = storage::Order::priority;
        bool transmits = false;
        /// Whether its next message is to have the triggering rules applied at the commit.
        bool triggers = false;
        std::uint64_t max_depth = 0;
        std::size_t max_length = 0;
        std::int32_t priority = 0;
        std::int32_t persistence = 0;
        std::optional<Duration> longest_life;
        std::string stream_queue;
    };

    Inlet& inlet(const Address& address);
    Inlet make_inlet(const Address& address);
    /// What a put would do, apart from streaming.
    Outcome admit(Inlet& inlet, const Address& address, Batch& batch);
    void stream(const Inlet& inlet, const Batch& batch, Outcome& outcome);
    void store(Inlet& inlet, Batch& batch, std::uint32_t hops, bool is_copy);
    /// For messages that are about to be stored.
    void attend_to_reports(const Inlet& inlet, Batch& batch);
    /// Counts what a dry run has added. Expired messages are discarded while `more` would not fit.
    std::uint64_t depth_for(const Inlet& inlet, std::uint64_t more);
    Publisher& publisher();
    void cap_expiry(const Inlet& inlet, Descriptor& descriptor) const;
    /// Stores admitted messages for a cluster's members. It cuts `outcome` short if the local instance
    /// refuses.
    void spread(Inlet& inlet, Batch& batch, std::uint32_t hops, Outcome& outcome, bool is_copy);
    OpenHandle& handle() { return given_handle_ != nullptr ? *given_handle_ : own_handle_; }

    Transaction& tx_;
    std::uint64_t job_;
    std::map<Address, Inlet> inlets_;
    /// The one last asked for, as a put asks several times.
    std::pair<const Address, Inlet>* latest_inlet_ = nullptr;
    std::size_t dead_ends_ = 0;
    std::optional<Object> manager_;
    OpenHandle own_handle_;
    OpenHandle* given_handle_ = nullptr;
    DryRun* dry_run_ = nullptr;
    bool rehearsing_ = false;
    std::shared_ptr<Publisher> publisher_;
    std::shared_ptr<Reporter> reporter_;
    PublishTally publications_;
};

}  // namespace qm

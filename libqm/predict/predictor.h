#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libqm/delivery/dead_lettering.h"
#include "libqm/predict/crossing.h"

namespace qm {

/// Messages as they come to a manager.
struct Arrival {
    std::string manager;
    Address address;
    /// The channel that brings them. Null for the put itself.
    const Crossing* by = nullptr;
};

/// Messages that would not get to their destination.
struct Mishap {
    enum class Kind {
        refused,  ///< The put fails; or, in a plan, a channel or a manager beyond would not take them.
        dead_lettered,
        stuck,    ///< They can go nowhere, so they stay with the channel's sender and hold it up.
        waiting,  ///< Their channel does not run.
    };
    Kind kind;
    Batch messages;
    Error cause;
    /// The dead-letter queue, for those that go there. Empty if they have asked to be discarded instead.
    std::string queue;
};

/// What one manager would do with some messages. It lasts until the predictor's next call.
struct Hop {
    const Route& route;
    /// Cluster channels that would fail, and whose messages would then go another way.
    const std::vector<const Crossing*>& failing;
    std::vector<Mishap> mishaps;
    /// All that it would store. Dead letters and subscribers' messages count as copies.
    std::vector<DryRun::Landing> landings;
    decltype(DryRun::copies) copies;
};

/// What a channel would do with some messages on its transmission queue.
struct Departure {
    const Crossing& crossing;
    std::vector<Batch> carried;
    std::vector<Mishap> mishaps;
};

/// What would come of a put, over all its hops.
struct Forecast {
    /// What the put itself would return.
    Outcome outcome;
    /// Those that it accepts, and that would then not arrive.
    std::vector<Mishap> beyond;
};

/// Says what puts would do, hop by hop, by running the code of real puts and channels over a snapshot of each
/// manager of the home. It takes no lock, and changes nothing. Traces, plans, dry runs and warnings all use
/// it.
///
/// Each call takes account of the room that those before it would have used. It follows each put to its end
/// before the next, whereas channels run between commits. So where a route leads back to its own manager, it
/// may give the last room on a queue there to another message than the real run does.
class Predictor {
public:
    enum class Purpose {
        /// The messages are sent whatever becomes of them.
        put,
        /// Those that would not arrive are to be held back, so they are neither dead-lettered nor in the way.
        /// A channel that does not run is followed too, to find what would be wrong once it does.
        plan,
    };
    /// By manager: how much deeper its queues would be.
    using Depths = std::map<std::string, decltype(DryRun::gained)>;

    /// The manager must have no other transaction while this lives.
    Predictor(Manager& manager, Purpose purpose);
    ~Predictor();

    [[nodiscard]] Manager& manager() const { return manager_; }
    Neighbours& neighbours() { return neighbours_; }
    /// The snapshot of a manager. Batches must be loaded, or read from that of the predictor's own.
    Transaction& tx(const std::string& manager);
    Transaction& tx() { return tx(manager_.name()); }
    /// Takes a new snapshot of its own manager, and so drops any changes that were made on `tx`.
    void start_again();

    /// A put of the batch, followed to the end of each message's way.
    Forecast put(const Address& address, Batch batch);
    /// The same for a `Mover`'s put, of a batch that was read from a queue.
    Forecast move(const Address& address, Batch batch, bool copy = false);

    // The steps of that, for those who tell of them.
    Delivery& delivery(const Arrival& at);
    Hop arrive(const Arrival& at, Batch batch);
    const Crossing& crossing(const std::string& manager, const Lane& lane);
    Departure depart(const std::string& manager, const Lane& lane, Batch batch);
    /// Follows what `arrive` has stored on a transmission queue to its end.
    void follow(const std::string& manager, DryRun::Landing landing, std::vector<Mishap>& mishaps);

    [[nodiscard]] Depths depths() const;
    void go_back_to(const Depths& depths);
    /// Supposes that consumers have emptied every queue that it has looked at.
    void empty_queues();

private:
    struct Entrance;
    struct Site;

    Site& site(const std::string& manager);
    Entrance& entrance(const Arrival& at);
    void allow_for_reallocation(const Arrival& at, Entrance& entrance);
    /// Whether the channel would keep its transmission queue from filling.
    [[nodiscard]] bool drains(const Crossing& crossing) const;
    void apply(Site& site, Delivery& delivery, DeliveryRules rules, Batch batch,
               std::vector<Mishap>& mishaps) const;

    Manager& manager_;
    Purpose purpose_;
    Neighbours neighbours_;
    std::map<std::string, std::unique_ptr<Site>> sites_;
};

/// One message of `length` bytes, with the default descriptor.
Batch probe_message(std::size_t length);

}  // namespace qm

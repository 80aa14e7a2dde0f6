#pragma once

#include <functional>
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

/// Says what puts would do, hop by hop, by running the code of real puts and channels over a snapshot of each
/// manager of the home. It takes no lock, and changes nothing. Traces, plans, dry runs and warnings all use
/// it.
///
/// Each call takes account of the room that those before it would have used.
class Predictor {
public:
    enum class Purpose {
        /// The messages are sent whatever becomes of them.
        put,
        /// Those that would not arrive are to be held back, so they are neither dead-lettered nor in the way.
        /// A channel that does not run is followed too, to find what would be wrong once it does.
        plan,
    };
    using Listener = std::function<void(Mishap)>;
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

    /// What a `Mover`'s put of the batch would return. `hear` is told of those that it accepts and that would
    /// then not arrive, once the channels have run.
    Outcome move(const Address& address, Batch batch, const Listener& hear, bool copy = false);
    /// Follows what has been moved to the end of its way. Call it where a real run would commit: a route that
    /// leads back to its own manager competes for room there with the puts after it.
    void run_channels();
    /// What to say if, of all that has been moved, some subscribers' copies would not arrive.
    [[nodiscard]] std::optional<std::string> warning_about_copies() const;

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

    Outcome offer(const Address& address, Batch batch, const Listener& hear);
    void note_copies(const Hop& hop);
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
    /// What is on the own manager's transmission queues, for `run_channels`.
    std::vector<std::pair<DryRun::Landing, Listener>> unsent_;
    PublishTally copies_;
};

/// One message of `length` bytes, with the default descriptor.
Batch probe_message(std::size_t length);

}  // namespace qm

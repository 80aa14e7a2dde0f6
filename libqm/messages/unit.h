#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "libqm/delivery/delivery.h"
#include "libqm/messages/backout.h"
#include "storage/files/register.h"

namespace qm {

/// What a unit of work holds, and how it ends. `UnitOfWork` and the MQI are fronts over it, and its contract
/// is given there. Its gets and puts are steps of the caller's transactions, and check no rights.
class Unit {
public:
    struct Put {
        Address address;
        MessageId id;
        Descriptor descriptor;
        std::string body;
        /// The run of puts that it is part of, if it outlasts the unit.
        std::shared_ptr<OpenHandle> handle;
        bool dead_letter_if_refused = false;
        /// Set if the user lacks the right to it.
        std::optional<Error> forbidden;
    };

    /// The local queue on which a put will land, if there is one, and what that makes of it.
    struct Landing {
        std::string queue;
        std::int32_t priority = 0;
        std::int32_t persistence = 0;
        Time expires;
        bool is_temporary = false;
        bool is_taken = false;

        void complete(Descriptor& descriptor) const;
    };

    /// One of the unit's puts, as its queue will hold it. The batch has its body, and no lane.
    struct OwnPut {
        std::size_t number = 0;
        Batch message;
    };

    explicit Unit(Manager& manager, AtThreshold at_threshold = AtThreshold::moves)
        : manager_(manager), at_threshold_(at_threshold) {}
    Unit(const Unit&) = delete;
    Unit& operator=(const Unit&) = delete;
    ~Unit();

    /// Claims the messages, which have been read with their bodies. Throws Error (2024).
    void take(Transaction& tx, std::span<const Batch> batches);
    /// Tries the put on `trial`, a delivery on a snapshot, and keeps it for the commit. Throws its
    /// refusal.
    void put(Delivery& trial, const Put& put);
    /// The first, in that order, of the unit's puts to a local queue that has a priority above `above` and
    /// passes the test. Publications are not among them, nor puts whose queue a cluster chooses.
    [[nodiscard]] std::optional<OwnPut> find_put(const std::string& queue, storage::Order order,
                                                 std::int32_t above,
                                                 const std::function<bool(Batch&)>& passes) const;
    [[nodiscard]] bool has_put_to(const std::string& queue) const { return free_puts_.contains(queue); }
    /// Gets it back. The commit stores it and takes it at once, so its copies and reports are still made.
    void take_put(const OwnPut& put);

    void commit(Sync sync);
    std::vector<BackedOut> back_out(const std::string& detail, const Backoff& delay = {});

    [[nodiscard]] std::size_t size() const { return got_.size() + puts_.size(); }
    /// How much deeper the commit would leave a local queue.
    [[nodiscard]] std::int64_t gain_of(const std::string& queue) const {
        return gained_.contains(queue) ? gained_.at(queue) : 0;
    }
    [[nodiscard]] const Batch& last_got() const { return got_.back(); }

private:
    void require_room(Transaction& tx, std::size_t more) const;
    void store_puts(Transaction& tx) const;
    void clear();

    Manager& manager_;
    AtThreshold at_threshold_;
    /// A message each. A deque, so that their descriptors stay where they are.
    std::deque<Batch> got_;
    std::vector<Put> puts_;
    /// One for each of the puts, and for each queue the numbers of those that the unit can still get.
    std::vector<Landing> landings_;
    std::map<std::string, std::set<std::size_t>> free_puts_;
    /// How much deeper the commit would leave each queue.
    std::map<std::string, std::int64_t> gained_;
    storage::Claim claim_;
    storage::Register::Entry notes_;
};

}  // namespace qm

#pragma once

#include <map>

#include "libqm/delivery/delivery.h"
#include "libqm/delivery/log.h"
#include "libqm/delivery/repeats.h"
#include "libqm/routing/lineage.h"
#include "libqm/selector/selector.h"

namespace qm {

/// What `Delivery` does with a put that leads to a topic, during one transaction: it hands the same batch to
/// the subscribers, the logs and the retained publication, so that they all share its bodies.
///
/// A publication reaches all of those that must have it, or none.
class Publisher {
public:
    /// The transaction keeps it until the commit, before which it settles the logs and the counts.
    static std::shared_ptr<Publisher> start(Transaction& tx);
    explicit Publisher(Transaction& tx) : tx_(tx) {}

    Outcome publish(Delivery& delivery, std::string_view topic, Batch batch, std::uint32_t hops,
                    PublishTally& tally);
    /// As those of `Delivery`.
    std::size_t most_to_join(std::string_view topic);
    [[nodiscard]] bool has_done_enough() const;

private:
    struct Subscriber {
        Object subscription;
        std::optional<Selector> selector;
    };

    /// Who gets the publications on one topic string.
    struct Audience {
        Lineage lineage;
        std::vector<const Subscriber*> subscribers;
        std::vector<Log*> logs;
        /// Whether one of the logs would still hold a publication after the commit.
        bool keeps = false;
        /// How many of the subscribers have one.
        std::size_t selectors = 0;
    };

    /// What the audience's selectors make of a batch.
    struct Shares {
        /// Those that select any of it, and what they select.
        std::vector<std::pair<const Object*, storage::Bitmap>> selected;
        /// What nobody would receive or keep.
        storage::Bitmap unheard;
    };

    const Audience& audience(std::string_view topic);
    Shares share_out(const Audience& audience, Batch& batch);
    std::optional<Error> rehearse(Delivery& delivery, const Audience& audience, const Shares& shares,
                                  const Batch& batch);
    Outcome admit(Delivery& delivery, const Audience& audience, const Shares& shares, const Batch& batch);
    Outcome admit_copies(Delivery& delivery, const Audience& audience, const Shares& shares,
                         const Batch& batch);
    /// None of the messages is a repeat.
    Outcome publish_new(Delivery& delivery, Batch& batch, std::uint32_t hops, PublishTally& tally);
    void settle();

    Transaction& tx_;
    Repeats repeats_{tx_};
    std::map<std::string, Audience, std::less<>> audiences_;
    std::map<std::string, Subscriber> subscribers_;
    std::map<std::string, Log> logs_;
    std::map<const Object*, std::uint64_t> received_;
    /// The work that it has done, counted in copies of a batch.
    std::uint64_t effort_ = 0;
};

/// Whether a publication with this descriptor may be joined with others: see `Delivery::most_to_join`.
bool may_be_joined(const Descriptor& descriptor);

}  // namespace qm

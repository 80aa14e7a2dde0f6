#include "libqm/delivery/retained.h"

#include "libqm/delivery/copy.h"
#include "libqm/queues/filter.h"
#include "libqm/routing/lineage.h"

namespace qm {
namespace {

/// Records of this kind name the topic strings that have a retained publication.
constexpr std::string_view retained_kind = "retained";

Lane retained_lane(std::string_view topic) {
    return {std::string{"retained:"}.append(topic), Lane::Kind::hidden};
}

}  // namespace

std::optional<Batch> retained_publication(Transaction& tx, std::string_view topic) {
    storage::Cursor cursor{retained_lane(topic)};
    return tx.store().next(cursor);
}

void retain(Transaction& tx, const Batch& batch) {
    const std::string& topic = batch.descriptor.publication.topic;
    const storage::Slot end = batch.slots().span();
    tx.store().clear(retained_lane(topic));
    tx.store().append(retained_lane(topic), batch.only(storage::Bitmap::range(end - 1, end)),
                      storage::Order::arrival);
    tx.store().put_record(retained_kind, topic, "");
}

std::vector<std::string> retained_topics(Transaction& tx, const TopicFilter& filter) {
    std::vector<std::string> topics;
    for (storage::Record& record : tx.store().records(retained_kind, filter.root())) {
        if (!filter.matches(record.name)) continue;
        if (const auto kept = retained_publication(tx, record.name);
            kept && !kept->descriptor.expired(tx.now())) {
            topics.push_back(std::move(record.name));
        } else {
            clear_retained(tx, record.name);
        }
    }
    return topics;
}

void clear_retained(Transaction& tx, std::string_view topic) {
    tx.store().erase(retained_lane(topic));
    tx.store().erase_record(retained_kind, topic);
}

std::uint64_t send_retained(Transaction& tx, const Object& subscription, const TopicFilter& filter) {
    Delivery delivery{tx};
    const auto selector = selector_of(subscription);
    std::uint64_t received = 0;
    for (const std::string& topic : retained_topics(tx, filter)) {
        const Lineage lineage{tx, topic};
        if (filter.root().size() < lineage.highest_root().size()) continue;
        const Copy copy{subscription, lineage.uses_dead_letter_queue(), true};
        auto kept = retained_publication(tx, topic);
        if (kept && (!selector || !selected_by(tx, *selector, *kept).empty()))
            received += copy.send(tx, delivery, std::move(*kept)).received;
    }
    return received;
}

}  // namespace qm

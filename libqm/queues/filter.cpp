#include "libqm/queues/filter.h"

#include <algorithm>
#include <cstring>

#include "libqm/base/error.h"
#include "libqm/base/wildcards.h"
#include "libqm/headers/rfh2.h"
#include "libqm/queues/history.h"

namespace qm {
namespace {

bool is_bound_for(const Descriptor& descriptor, const std::vector<Address>& wanted) {
    const auto matches = [&](const auto& header) {
        return header && is_selected_by(header->destination, wanted);
    };
    return matches(descriptor.dead_letter) || matches(descriptor.transmission);
}

bool failed_for(const Descriptor& descriptor, const std::vector<Reason>& wanted) {
    const auto matches = [&](const auto& failure) {
        return failure && std::ranges::count(wanted, Reason{failure->reason}) > 0;
    };
    return matches(descriptor.dead_letter) || matches(descriptor.recovery.last_refusal);
}

/// The batch's messages that pass a test of their properties.
storage::Bitmap slots_where(Transaction& tx, Batch& batch, bool reads_id, const auto& test) {
    const bool in_bodies = batch.descriptor.format == ibm::rfh2_format;
    if (!in_bodies && !reads_id)
        return test(batch.descriptor, batch.id(0)) ? batch.slots() : storage::Bitmap{};
    if (in_bodies && !batch.empty()) tx.store().load(batch);
    storage::Bitmap passing;
    for (const storage::Slot slot : batch.slots())
        if (in_bodies ? test(ibm::with_header_properties(batch.descriptor, batch.body(slot)), batch.id(slot))
                      : test(batch.descriptor, batch.id(slot)))
            passing.add(slot);
    return passing;
}

bool has_all(const Descriptor& descriptor, const std::vector<Property>& properties) {
    return std::ranges::all_of(properties, [&](const Property& wanted) {
        return std::ranges::any_of(descriptor.properties, [&](const Property& property) {
            return property.name == wanted.name && property.value == wanted.value;
        });
    });
}

}  // namespace

storage::Bitmap selected_by(Transaction& tx, const Selector& selector, Batch& batch) {
    return slots_where(tx, batch, selector.reads_id(),
                       [&](const Descriptor& descriptor, const MessageId& id) {
                           return selector.matches(descriptor, id, tx.now());
                       });
}

bool is_selected_by(const Address& destination, const std::vector<Address>& wanted) {
    return std::ranges::any_of(wanted, [&](const Address& one) {
        return matches_wildcards(one.queue, destination.queue) &&
               (one.manager.empty() || matches_wildcards(one.manager, destination.manager));
    });
}

bool Selection::filters() const {
    return ids || correl_id || !contains.empty() || !match.empty() || !properties.empty() || !where.empty() ||
           older_than || newer_than || before || since || !reasons.empty() || !destinations.empty() ||
           range || descriptor_test || message_test;
}

Filter::Filter(Selection selection) : selection_(std::move(selection)) {
    if (selection_.ids) ids_ = IdSet{*selection_.ids};
    for (const std::string& expression : selection_.match) patterns_.emplace_back(expression);
    for (const std::string& text : selection_.where) selectors_.emplace_back(text, selection_.typing);
}

void Filter::apply(Transaction& tx, Batch& batch) const {
    if (!passes(batch.descriptor, tx.now())) return batch.keep({});
    if (selection_.ids) batch.keep(ids_.slots_in(batch));
    if (!selection_.properties.empty())
        batch.keep(slots_where(tx, batch, false, [&](const Descriptor& descriptor, const MessageId& /*id*/) {
            return has_all(descriptor, selection_.properties);
        }));
    for (const Selector& selector : selectors_) batch.keep(selected_by(tx, selector, batch));
    if (batch.empty() || (selection_.contains.empty() && patterns_.empty() && !selection_.message_test))
        return;
    tx.store().load(batch);
    storage::Bitmap matching;
    for (const storage::Slot slot : batch.slots())
        if (passes(Message{batch.id(slot), batch.descriptor, batch.body(slot)})) matching.add(slot);
    batch.keep(matching);
}

bool Filter::passes(const Descriptor& descriptor, Time now) const {
    const Selection& wanted = selection_;
    const Time time = wanted.ages_from_failure ? failure_time(descriptor) : descriptor.put_time;
    const Duration age = now - time;
    if (wanted.correl_id && descriptor.correl_id != *wanted.correl_id) return false;
    if (wanted.older_than && age < *wanted.older_than) return false;
    if (wanted.newer_than && age >= *wanted.newer_than) return false;
    if (wanted.before && time >= *wanted.before) return false;
    if (wanted.since && time < *wanted.since) return false;
    if (!wanted.reasons.empty() && !failed_for(descriptor, wanted.reasons)) return false;
    if (!wanted.destinations.empty() && !is_bound_for(descriptor, wanted.destinations)) return false;
    return !wanted.descriptor_test || wanted.descriptor_test(descriptor);
}

bool Filter::passes(const Message& message) const {
    for (const std::string& text : selection_.contains)
        if (::memmem(message.body.data(), message.body.size(), text.data(), text.size()) == nullptr)
            return false;
    for (const Pattern& pattern : patterns_)
        if (!pattern.found_in(message.body)) return false;
    return !selection_.message_test || selection_.message_test(message);
}

}  // namespace qm

#include "libqm/delivery/publisher.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/base/text.h"
#include "libqm/delivery/copy.h"
#include "libqm/delivery/retained.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/cures.h"
#include "libqm/queues/filter.h"
#include "libqm/state/task.h"

namespace qm {
namespace {

/// How many copies one transaction makes, beyond those of its first batch.
constexpr std::uint64_t copies_in_step = 8192;
/// A copy costs as much as judging this many messages by a selector, or indexing as many that are joined.
constexpr std::uint64_t messages_per_copy = 32;

/// Whether a publication fails if the subscription can have no copy. Every message is stored durably, so
/// the ALLAVAIL that NPMSGDLV has by default gives way to PMSGDLV: only a topic that asks for it skips
/// copies.
bool must_receive(const Object& subscription, const Lineage& lineage, const Descriptor& descriptor) {
    const std::string_view own = lineage.text("NPMSGDLV");
    const bool chosen = lineage.giver("NPMSGDLV").name != base_topic || has_word("ALL ALLDUR", own);
    const std::string_view rule = descriptor.persistence == 0 && chosen ? own : lineage.text("PMSGDLV");
    return rule == "ALL" || (rule != "ALLAVAIL" && is_durable(subscription));
}

Copy copy_for(const Object& subscription, const Lineage& lineage, std::uint32_t hops = 0) {
    return {.subscription = subscription,
            .uses_dead_letter_queue = lineage.uses_dead_letter_queue(),
            .hops = hops};
}

bool holds_publications(Transaction& tx, const Object& topic) {
    return (topic.number("LOGAGE") != 0 && topic.number("LOGSIZE") != 0) ||
           std::ranges::any_of(tasks_reading(tx, topic.name), [](const Task& task) { return !task.stopped; });
}

}  // namespace

std::shared_ptr<Publisher> Publisher::start(Transaction& tx) {
    auto publisher = std::make_shared<Publisher>(tx);
    tx.before_commit([publisher] { publisher->settle(); });
    return publisher;
}

const Publisher::Audience& Publisher::audience(std::string_view topic) {
    if (const auto known = audiences_.find(topic); known != audiences_.end()) return known->second;
    Audience found{Lineage{tx_, topic}};
    for (const Object& subscription : subscriptions_to(tx_, topic, found.lineage.highest_root())) {
        const auto [known, added] = subscribers_.try_emplace(subscription.name);
        if (added) known->second = {subscription, selector_of(subscription)};
        found.subscribers.push_back(&known->second);
        if (known->second.selector) ++found.selectors;
    }
    for (const Object& defined : found.lineage.topics()) {
        if (!Log::is_kept_for(defined)) continue;
        found.logs.push_back(&logs_.try_emplace(defined.name, tx_, defined).first->second);
        found.keeps = found.keeps || holds_publications(tx_, defined);
    }
    return audiences_.emplace(topic, std::move(found)).first->second;
}

Publisher::Shares Publisher::share_out(const Audience& audience, Batch& batch) {
    Shares shares;
    if (!audience.keeps && !batch.descriptor.publication.retain) shares.unheard = batch.slots();
    std::vector<std::pair<storage::Slot, Batch>> singles;
    if (batch.is_joined() && audience.selectors > 0)
        for (const storage::Slot slot : batch.slots()) singles.emplace_back(slot, batch.single(slot));
    const auto selected = [&](const Selector& selector) {
        if (singles.empty()) return selected_by(tx_, selector, batch);
        storage::Bitmap slots;
        for (auto& [slot, single] : singles)
            if (!selected_by(tx_, selector, single).empty()) slots.add(slot);
        return slots;
    };
    for (const Subscriber* subscriber : audience.subscribers) {
        storage::Bitmap slots = subscriber->selector ? selected(*subscriber->selector) : batch.slots();
        shares.unheard -= slots;
        if (!slots.empty()) shares.selected.emplace_back(&subscriber->subscription, std::move(slots));
    }
    return shares;
}

/// Why the batch as a whole cannot be published, if it cannot.
std::optional<Error> Publisher::rehearse(Delivery& delivery, const Audience& audience, const Shares& shares,
                                         const Batch& batch) {
    std::optional<Error> failure;
    std::optional<Error> last_refusal;
    storage::Bitmap nowhere = batch.slots();
    delivery.rehearse([&] {
        for (const auto& [subscription, slots] : shares.selected) {
            PublishTally amiss =
                copy_for(*subscription, audience.lineage).send(tx_, delivery, batch.only(slots)).amiss;
            if (amiss.skipped == 0) {
                nowhere -= slots;
                continue;
            }
            last_refusal = std::move(amiss.refusal);
            if (!must_receive(*subscription, audience.lineage, batch.descriptor)) continue;
            failure = last_refusal;
            return;
        }
    });
    const Publication& publication = batch.descriptor.publication;
    const bool needs_copy = publication.needs_receiver && !publication.retain && !audience.keeps;
    return !failure && needs_copy && !nowhere.empty() ? last_refusal : failure;
}

Outcome Publisher::admit(Delivery& delivery, const Audience& audience, const Shares& shares,
                         const Batch& batch) {
    const Publication& publication = batch.descriptor.publication;
    if (const Object& topic = audience.lineage.giver("PUB"); topic.is("PUB", "DISABLED"))
        return {
            0, batch.size(),
            Error{Reason::put_inhibited,
                  fmt::format("publishing to topic {} on {} is inhibited", topic.name, tx_.manager_name()),
                  alter_line(tx_.manager_name(), topic, "PUB(ENABLED)")}};
    if (!publication.needs_receiver || shares.unheard.empty())
        return admit_copies(delivery, audience, shares, batch);

    const storage::Slot first_unheard = shares.unheard.find(0);
    Outcome outcome =
        admit_copies(delivery, audience, shares, batch.only(storage::Bitmap::range(0, first_unheard)));
    if (outcome.refusal) return outcome;
    for (storage::Slot slot = first_unheard; shares.unheard.has(slot); slot = batch.slots().find(slot + 1))
        ++outcome.refused;
    outcome.refusal =
        Error{Reason::no_subs_matched,
              fmt::format("nobody on {} {} '{}'", tx_.manager_name(),
                          audience.subscribers.empty() ? "receives or keeps publications on"
                                                       : "has a SELECTOR for this publication on",
                          printable(publication.topic))};
    return outcome;
}

/// Subscribers may share a queue, and do share the dead-letter queue, so the longest run that fits is found
/// by trying.
Outcome Publisher::admit_copies(Delivery& delivery, const Audience& audience, const Shares& shares,
                                const Batch& batch) {
    const std::size_t count = batch.size();
    std::optional<Error> cause = rehearse(delivery, audience, shares, batch);
    if (!cause) return {count};
    std::size_t fits = 0;
    for (std::size_t fails = count, tried = 1; fits + 1 < fails; tried = (fits + fails) / 2) {
        if (auto error = rehearse(delivery, audience, shares, batch.first(tried))) {
            cause = std::move(error);
            fails = tried;
        } else {
            fits = tried;
        }
    }
    if (cause->reason() == Reason::msg_too_big_for_q || cause->reason() == Reason::msg_too_big_for_q_mgr)
        return {fits, 1, std::move(cause)};
    return {fits, count - fits, Error{Reason::publication_failure, cause->what(), cause->cure()}};
}

Outcome Publisher::publish(Delivery& delivery, std::string_view topic, Batch batch, std::uint32_t hops,
                           PublishTally& tally) {
    Publication& publication = batch.descriptor.publication;
    // A task whose unit is a manager alias cannot tell that it sends a message back. It ends here.
    if (hops > 0 && publication.subscription.empty() && came_from(publication, tx_.manager_name(), topic))
        return {batch.size()};
    if (publication.sources.size() > longest_task_chain)
        return {0, batch.size(),
                Error{Reason::max_activities,
                      fmt::format("a message may pass through at most {} routing tasks", longest_task_chain),
                      "Copy to this topic from one that is earlier in the chain."}};
    publication.topic = topic;
    publication.subscription.clear();
    // Publishing a dead letter to nobody would lose it.
    if (batch.descriptor.dead_letter) publication.needs_receiver = true;
    batch.descriptor.recovery.retried_on.clear();  // A retry ends here, and its copies are not pending.

    if (publication.sources.empty()) publication.origin.clear();

    Outcome outcome;
    for (const storage::Bitmap repeats = repeats_.among(batch); !batch.empty() && !outcome.refusal;) {
        const bool repeated = repeats.has(batch.slots().find(0));
        storage::Bitmap others = batch.slots();
        repeated ? others -= repeats : others &= repeats;
        Batch run =
            others.empty() ? std::exchange(batch, {}) : batch.only(storage::Bitmap::range(0, others.find(0)));
        batch.drop(run.slots());
        Outcome part = repeated ? Outcome{run.size()} : publish_new(delivery, run, hops, tally);
        if (part.accepted > 0) repeats_.note(run);
        outcome = {outcome.accepted + part.accepted, part.refused, std::move(part.refusal)};
    }
    return outcome;
}

Outcome Publisher::publish_new(Delivery& delivery, Batch& batch, std::uint32_t hops, PublishTally& tally) {
    const Audience& listeners = audience(batch.descriptor.publication.topic);
    const Shares shares = share_out(listeners, batch);
    const std::size_t each_apart = batch.is_joined() ? batch.size() : 1;
    effort_ += shares.selected.size() +
               (shares.selected.size() + listeners.selectors) * each_apart / messages_per_copy;
    Outcome outcome = admit(delivery, listeners, shares, batch);
    if (outcome.accepted == 0) return outcome;
    if (outcome.refusal) batch.keep(batch.slots().first(outcome.accepted));
    for (const auto& [subscription, slots] : shares.selected) {
        const Copy::Result sent =
            copy_for(*subscription, listeners.lineage, hops).send(tx_, delivery, batch.only(slots));
        received_[subscription] += sent.received;
        tally.add(sent.amiss);
        if (delivery.dry_run() != nullptr) delivery.dry_run()->copies.emplace_back(subscription, sent.amiss);
    }
    if (!shares.unheard.empty()) tally.unheard += batch.only(shares.unheard).size();
    if (delivery.dry_run() != nullptr) return outcome;
    // A log counts its size by the batches that it reads back, so it takes none that is joined.
    if (!batch.is_joined()) {
        Log::append(listeners.logs, batch);
    } else if (!listeners.logs.empty()) {
        for (const storage::Slot slot : batch.slots()) Log::append(listeners.logs, batch.single(slot));
    }
    if (batch.descriptor.publication.retain) retain(tx_, batch);
    return outcome;
}

std::size_t Publisher::most_to_join(std::string_view topic) {
    const Audience& listeners = audience(topic);
    if (listeners.subscribers.size() < 2) return 0;
    return std::max<std::size_t>(copies_in_step * messages_per_copy / (2 * listeners.selectors + 1), 1);
}

bool Publisher::has_done_enough() const {
    return effort_ >= copies_in_step;
}

bool may_be_joined(const Descriptor& descriptor) {
    // A report names its message's correlation id, and a copy replaces the properties that IBM MQ adds.
    return descriptor.report == 0 && descriptor.publication.origin.empty() &&
           std::ranges::none_of(descriptor.properties,
                                [](const Property& property) { return property.name.starts_with("MQ"); });
}

void Publisher::settle() {
    repeats_.save();
    for (const auto& [subscription, count] : received_) count_received(tx_, subscription->name, count);
    // An MQSC script may have gone on to delete the topic.
    for (auto& [name, log] : logs_)
        if (find_object(tx_, ObjectClass::topic, name)) log.settle();
}

}  // namespace qm

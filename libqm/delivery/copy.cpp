#include "libqm/delivery/copy.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/delivery/dead_lettering.h"
#include "libqm/objects/topic_string.h"

namespace qm {
namespace {

/// Sets one of the properties that IBM MQ adds to a copy. An empty value leaves it out.
void set_copy_property(Descriptor& descriptor, std::string_view name, std::string_view value,
                       PropertyType type = PropertyType::text) {
    std::erase_if(descriptor.properties, [&](const Property& property) { return property.name == name; });
    if (!value.empty()) descriptor.properties.push_back({std::string{name}, std::string{value}, type});
}

void describe_copy(Descriptor& descriptor, const Copy& copy) {
    const Object& subscription = copy.subscription;
    Publication& publication = descriptor.publication;
    publication = {.topic = std::move(publication.topic),
                   .subscription = subscription.name,
                   .sources = std::move(publication.sources)};
    // Reading an id costs more than the rest of a copy, and most subscriptions have none.
    if (const auto id = subscription.text("DESTCORL"); id.find_first_not_of('0') != std::string_view::npos)
        descriptor.correl_id = parse_id(id);
    // ASQDEF is a word, and so reads as the number that stands for the queue's default.
    static_assert(Descriptor::queue_default == -1);
    if (!subscription.is("PUBPRTY", "ASPUB"))
        descriptor.priority = static_cast<std::int32_t>(subscription.number("PUBPRTY"));
    if (subscription.is("PSPROP", "NONE")) return;
    set_copy_property(descriptor, "MQTopicString", publication.topic);
    set_copy_property(descriptor, "MQIsRetained", copy.retained ? "true" : "", PropertyType::boolean);
    set_copy_property(descriptor, "MQSubUserData", subscription.text("USERDATA"));
}

}  // namespace

Address destination_of(const Object& subscription) {
    return {std::string{subscription.text("DEST")}, std::string{subscription.text("DESTQMGR")}};
}

bool is_durable(const Object& subscription) {
    return subscription.is("DURABLE", "YES");
}

std::optional<Selector> selector_of(const Object& subscription) {
    const std::string_view text = subscription.text("SELECTOR");
    if (text.find_first_not_of(' ') == std::string_view::npos) return std::nullopt;
    return Selector{text, Selector::Typing::strict};
}

Copy::Result Copy::send(Transaction& tx, Delivery& delivery, Batch batch) const {
    if (batch.empty()) return {};
    const Address destination = destination_of(subscription);
    describe_copy(batch.descriptor, *this);
    batch.number_from(tx.new_ids(batch.slots().span()));
    Result result;
    DeliveryRules rules{destination,
                        {.allowed = uses_dead_letter_queue, .decider = "the topic", .hops = hops}};
    rules.offer = [&](const Batch& rest) {
        Outcome outcome =
            delivery.route(destination).publishes()
                ? Outcome{0, rest.size(), not_a_queue(destination, "a subscription's destination")}
                : delivery.put(destination, Batch{rest}, hops);
        if (auto& cause = outcome.refusal)
            cause = Error{cause->reason(),
                          fmt::format("subscription {}: {}", printable(subscription.name), cause->what()),
                          cause->cure()};
        return outcome;
    };
    rules.after_delivering = [&](const Batch& delivered) { result.received += delivered.size(); };
    rules.after_dead_lettering = [&](const Batch& dead, const Error& cause, const std::string& queue) {
        if (queue.empty()) return;  // The publisher has asked for that.
        result.amiss.dead_lettered += dead.size();
        if (result.amiss.skipped == 0) result.amiss.refusal = cause;
    };
    while (const auto stuck = deliver_or_dead_letter(delivery, batch, rules)) {
        result.amiss.add({.skipped = stuck->count, .refusal = stuck->cause});
        batch.split_off(stuck->count);
    }
    return result;
}

}  // namespace qm

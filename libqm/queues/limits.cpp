#include "libqm/queues/limits.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/base/excerpt.h"
#include "libqm/base/text.h"
#include "libqm/queues/message.h"
#include "storage/model/members.h"

namespace qm {
namespace {

constexpr std::size_t max_attempt_records = 256;

[[noreturn]] void refuse_amount(std::string_view what, std::size_t amount, std::size_t most,
                                std::string_view unit, const char* cure) {
    throw Error{Exit::refused, fmt::format("a message's {} may hold {} {}, not {}", what, most, unit, amount),
                cure};
}

void check_amount(std::string_view what, std::size_t amount, std::size_t most, std::string_view unit,
                  const char* cure) {
    if (amount > most) refuse_amount(what, amount, most, unit, cure);
}

/// `what` is the member's name in JSON.
void check_text(std::string_view what, std::string_view text, std::size_t most = longest_descriptor_text) {
    check_amount(what, text.size(), most, "bytes", "Put large values in a property or in the body.");
}

void check_destination(const Address& destination) {
    check_text("dest_queue", destination.queue, longest_descriptor_name);
    check_text("dest_qmgr", destination.manager);
}

void check_failure(const DeadLetter& failure) {
    check_destination(failure.destination);
    check_text("detail", failure.detail, longest_detail);
    check_text("put_appl_name", failure.put_appl_name);
}

void check_properties(const std::vector<Property>& properties) {
    std::size_t bytes = 0;
    for (const Property& property : properties) {
        bytes += property.name.size() + property.value.size();
        if (!is_well_formed(property))
            throw Error{Exit::refused, fmt::format("the value of property {} is not of its type",
                                                   printable(excerpt(property.name, 60)))};
    }
    check_amount("properties", bytes, max_property_bytes, "bytes", "Put large values in the body.");
    check_amount("properties", properties.size(), max_properties, "values", "Put some in the body.");
}

void check_history(const Descriptor& descriptor) {
    constexpr const char* cure = "Leave out the older ones.";
    check_amount("earlier_failures", descriptor.earlier_failures.size(), max_earlier_failures, "entries",
                 cure);
    check_amount("attempts", descriptor.recovery.attempts.size(), max_attempt_records, "entries", cure);
    check_text("pending_on", descriptor.recovery.retried_on);
    if (descriptor.dead_letter) check_failure(*descriptor.dead_letter);
    if (descriptor.recovery.last_refusal) check_failure(*descriptor.recovery.last_refusal);
    for (const DeadLetter& failure : descriptor.earlier_failures) check_failure(failure);
}

}  // namespace

void check_descriptor(const Descriptor& descriptor) {
    if (descriptor.priority < Descriptor::queue_default)
        throw Error{Reason::priority_error, fmt::format("priority {} is below 0", descriptor.priority)};
    check_text("format", descriptor.format);
    check_text("reply_to", descriptor.reply_to.queue, longest_descriptor_name);
    check_text("reply_to_qmgr", descriptor.reply_to.manager);
    check_text("user", descriptor.user);
    check_text("put_appl_name", descriptor.put_appl_name);
    check_text("accounting_token", descriptor.accounting_token);
    check_text("appl_identity_data", descriptor.appl_identity_data);
    check_text("appl_origin_data", descriptor.appl_origin_data);
    check_text("ibm_form", descriptor.ibm_form);
    check_text("topic", descriptor.publication.topic, longest_descriptor_name);
    check_text("subscription", descriptor.publication.subscription, longest_descriptor_name);
    if (descriptor.transmission) check_destination(descriptor.transmission->destination);
    check_properties(descriptor.properties);
    check_history(descriptor);
    if (!has_usable_times(descriptor))
        throw Error{Exit::refused, "a message's times must be within the years 0 to 9999"};
}

bool has_usable_times(const Descriptor& descriptor) {
    using namespace std::chrono;
    constexpr Time earliest = sys_days{year{0} / 1 / 1};
    constexpr Time end = sys_days{year{10000} / 1 / 1};
    bool usable = true;
    storage::visit_members(descriptor, [&]<class T>(const T& member) {
        if constexpr (std::is_same_v<T, Time>) usable = usable && member >= earliest && member < end;
    });
    return usable;
}

}  // namespace qm

#include "libqm/delivery/redirects.h"

#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/queues/history.h"

namespace qm {

Address relative_to(std::string_view manager, Address address) {
    if (address.manager == manager) address.manager.clear();
    return address;
}

void mark_retried(const Transaction& tx, Descriptor& descriptor) {
    retire_dead_letter_header(descriptor);
    descriptor.transmission.reset();
    descriptor.backout_count = 0;
    ++descriptor.recovery.retries;
    descriptor.recovery.retried_on = tx.manager_name();
}

Address Redirector::retry(Transaction& tx, Descriptor& descriptor) {
    Address address = target(tx, descriptor.dead_letter.value().destination);
    note_destination(tx, descriptor, address);
    mark_retried(tx, descriptor);
    return address;
}

const Address& Redirector::target(Transaction& tx, const Address& destination) {
    if (std::exchange(read_at_, tx.now()) != tx.now()) targets_.clear();
    const auto [entry, added] = targets_.try_emplace(destination, destination);
    if (added)
        if (auto redirect = tx.find<Redirect>(to_string(relative_to(tx.manager_name(), destination))))
            entry->second = std::move(redirect->target);
    return entry->second;
}

void note_destination(const Transaction& tx, Descriptor& descriptor, const Address& target) {
    if (descriptor.publication.sources.empty()) return;
    const std::string& here = tx.manager_name();
    if (!descriptor.dead_letter ||
        relative_to(here, descriptor.dead_letter->destination) != relative_to(here, target))
        descriptor.publication.sources.clear();
}

}  // namespace qm

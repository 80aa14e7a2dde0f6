#include "libqm/delivery/redirects.h"

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/queues/history.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {

Address relative_to(std::string_view manager, Address address) {
    if (address.manager == manager) address.manager.clear();
    return address;
}

Address redirect_end(const Manager& manager, const Address& address) {
    if (!is_valid_name(address.queue) || !(address.manager.empty() || is_valid_name(address.manager)))
        throw Error{Reason::object_name_error,
                    fmt::format("{} is not a valid queue name", printable(to_string(address)))};
    return relative_to(manager.name(), address);
}

std::string in_the_way(const Redirect& redirect) {
    return fmt::format("In the way: {} -> {}, last modified {}", to_string(redirect.source),
                       to_string(redirect.target), to_string(redirect.last_modified));
}

void check_redirect_is_independent(Transaction& tx, const Address& source, const Address& target) {
    constexpr const char* dependent =
        "Failed to create a redirect, can not create a redirect to a queue that already has a redirect or is "
        "a target of a redirect.";
    if (source == target)
        throw Error{Exit::refused, dependent,
                    fmt::format("In the way: {0} -> {0}, from a queue to itself", to_string(source))};
    for (const Redirect& other : tx.list<Redirect>())
        if (other.source == target || other.target == source)
            throw Error{Exit::refused, dependent, in_the_way(other)};
}

bool set_redirect(Transaction& tx, const Address& source, const Address& target) {
    const Redirect redirect{redirect_end(tx.manager(), source), redirect_end(tx.manager(), target), tx.now()};
    require_rights(tx,
                   {RequiredAuthority::on_queue(source.queue, Authority::chg), authority_to_put(tx, target)});
    check_redirect_is_independent(tx, redirect.source, redirect.target);
    const std::string name = to_string(redirect.source);
    if (const auto known = tx.find<Redirect>(name); known && known->target == redirect.target) return false;
    tx.save(name, redirect);
    return true;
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
    if (std::exchange(read_at_, tx.now()) != tx.now()) {
        targets_.clear();
        unredirected_ = {};
    }
    if (destination == unredirected_) return unredirected_;
    if (const auto known = targets_.find(destination); known != targets_.end()) return known->second;
    auto redirect = tx.find<Redirect>(to_string(relative_to(tx.manager_name(), destination)));
    return redirect ? targets_[destination] = std::move(redirect->target) : unredirected_ = destination;
}

void note_destination(const Transaction& tx, Descriptor& descriptor, const Address& target) {
    if (descriptor.publication.sources.empty()) return;
    const auto names_target = [&](const auto& header) {
        return header &&
               relative_to(tx.manager_name(), header->destination) == relative_to(tx.manager_name(), target);
    };
    if (!names_target(descriptor.dead_letter) && !names_target(descriptor.transmission))
        descriptor.publication.sources.clear();
}

}  // namespace qm

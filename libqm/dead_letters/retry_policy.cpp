#include "libqm/dead_letters/retry_policy.h"

namespace qm {

void RetryPolicy::check_destination(Manager& manager) {
    if (!options_.to) return;
    std::optional<Error> refusal;
    do {
        Snapshot tx{manager};
        Delivery delivery{tx};
        refusal = delivery.route(*options_.to).failure;
        if (!refusal) refusal = gate.refusal(tx, delivery, *options_.to);
    } while (gate.ask_other_managers(manager.home()));
    if (refusal) throw Error{*refusal};
}

const Address* RetryPolicy::target(Transaction& tx, const Descriptor& descriptor) {
    if (is_spent(descriptor)) return nullptr;
    if (options_.to) return &*options_.to;
    if (!descriptor.dead_letter) return nullptr;
    if (options_.assumed_redirect) return &*options_.assumed_redirect;
    return &redirector_.target(tx, descriptor.dead_letter->destination);
}

void RetryPolicy::count_staying(const Batch& batch, Untried& untried) const {
    (is_spent(batch.descriptor) ? untried.out_of_retries : untried.without_header) += batch.size();
}

}  // namespace qm

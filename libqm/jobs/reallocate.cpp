#include "libqm/jobs/reallocate.h"

#include "libqm/delivery/mover.h"
#include "libqm/routing/workload.h"
#include "libqm/state/link.h"

namespace qm {
namespace {

constexpr std::size_t max_leftover_addresses = 1024;

/// What an earlier look left in a channel's lane, so that a deep one is not read again for every put.
struct Leftovers {
    static constexpr std::string_view record_kind = "cluster-leftovers";

    /// Every message that arrived before this is for one of the addresses.
    std::int64_t horizon = 0;
    std::vector<Address> addresses;

    bool operator==(const Leftovers&) const = default;
    static void fields(auto& field) {
        field(1, &Leftovers::horizon);
        field(2, &Leftovers::addresses);
    }
};

bool has_better_way(Transaction& tx, const Stranded& from, const Address& address) {
    const Route route = resolve(tx, address);
    if (route.failure) return false;
    if (!route.workload) return address.manager.empty() && !route.onward;
    const Workload& workload = *route.workload;
    const bool by_name = workload.subject == Workload::Subject::manager;
    // Messages for one manager keep their order, so none may overtake those in flight.
    if (by_name && load_outbound(tx, from.channel).in_flight() > 0) return false;
    // A manager alias is in the header whether or not it was bound, so its DEFBIND must tell.
    if (workload.subject == Workload::Subject::manager_alias && workload.binding != Binding::not_fixed &&
        !from.abandoned)
        return false;
    return std::ranges::all_of(workload.eligible(), [&](const Candidate* one) {
        if (one->local) return true;
        return one->path.channel != from.channel &&
               (from.abandoned || cluster_channel_state(tx, one->path.channel) == ChannelState::running);
    });
}

}  // namespace

void reallocate(Manager& manager, const Stranded& stranded) {
    const Lane lane = cluster_lane(stranded.channel);
    std::map<Address, bool> movable;
    const auto may_move = [&](Transaction& tx, const Address& address) {
        const auto [known, added] = movable.try_emplace(address);
        if (added) known->second = has_better_way(tx, stranded, address);
        return known->second;
    };
    const auto direct = [&](Transaction& tx, Descriptor& descriptor) -> Target {
        const auto header = std::exchange(descriptor.transmission, std::nullopt);
        if (header && may_move(tx, header->destination)) return header->destination;
        return Stay{};
    };

    Transaction tx{manager};
    const Leftovers before = tx.find<Leftovers>(stranded.channel).value_or(Leftovers{});
    const bool hopeless =
        std::ranges::none_of(before.addresses, [&](const Address& address) { return may_move(tx, address); });
    const storage::Cursor start{.lane = lane,
                                .horizon = tx.store().state(lane).horizon,
                                .floor = hopeless ? before.horizon : 0,
                                .unclaimed_only = true};
    tx.commit();

    Mover mover{Scan{{start}, {}, Scan::Purpose::take},
                {.direct = direct,
                 .keeps_destination = true,
                 .on_refusal = MoveRules::OnRefusal::go_on,
                 .handle = {.binding = Binding::not_fixed}}};
    std::uint64_t counted = 0;
    mover.run(manager, {}, [&](Transaction& step) {
        count_unsent(step, Unsent::reallocated, stranded.channel, mover.tally().moved - counted);
        counted = mover.tally().moved;
        if (!mover.done()) return;
        Leftovers left{start.horizon};
        for (const auto& [address, moved] : movable)
            if (!moved) left.addresses.push_back(address);
        for (const UnmovedMessages& refusal : mover.tally().refusals)
            left.addresses.push_back(refusal.destination);
        if (left.addresses.size() > max_leftover_addresses || step.store().state(lane).depth == 0) left = {};
        if (left != before) step.save(stranded.channel, left);
    });
}

}  // namespace qm

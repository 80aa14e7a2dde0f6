#include "libqm/routing/round_robin.h"

#include <xxhash.h>

#include <cmath>
#include <queue>

namespace qm {
namespace {

/// A message adds this, divided by the weight, to its channel's load. The usual weights divide it exactly.
constexpr std::uint64_t load_of_message = std::uint64_t{720'720} * 1'000'000;

/// Named after the cluster queue. It holds only the channels in rotation, and the lowest load is 0, so one
/// that joins or comes back takes its share and no more.
struct Turns {
    static constexpr std::string_view record_kind = "cluster-turns";

    std::vector<std::string> channels;
    std::vector<std::uint64_t> loads;

    static void fields(auto& field) {
        field(1, &Turns::channels);
        field(2, &Turns::loads);
    }
};

/// Gives each turn to the candidate with the least load, and the first of them in a tie.
class Rota {
public:
    Rota(Transaction& tx, const Workload& workload) : name_(workload.name()), eligible_(workload.eligible()) {
        const Turns stored = eligible_.size() > 1 ? tx.find<Turns>(name_).value_or(Turns{}) : Turns{};
        if (stored.channels.size() != stored.loads.size()) storage::codec::malformed();
        for (std::size_t index = 0; index < eligible_.size(); ++index) {
            const auto known = std::ranges::find(stored.channels, eligible_[index]->path.channel);
            const auto place = static_cast<std::size_t>(known - stored.channels.begin());
            waiting_.emplace(place < stored.loads.size() ? stored.loads[place] : 0, index);
        }
    }

    [[nodiscard]] const std::vector<const Candidate*>& eligible() const { return eligible_; }
    /// An index into `eligible`.
    std::size_t take_turn() {
        const auto [load, index] = waiting_.top();
        waiting_.pop();
        waiting_.emplace(load + load_of_message / static_cast<std::uint64_t>(eligible_[index]->path.weight),
                         index);
        return index;
    }

    void save(Transaction& tx) && {
        if (eligible_.size() < 2) return;
        Turns turns;
        for (const std::uint64_t least = waiting_.top().first; !waiting_.empty(); waiting_.pop()) {
            turns.channels.push_back(eligible_[waiting_.top().second]->path.channel);
            turns.loads.push_back(waiting_.top().first - least);
        }
        tx.save(name_, turns);
    }

private:
    using Turn = std::pair<std::uint64_t, std::size_t>;

    std::string name_;
    std::vector<const Candidate*> eligible_;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> waiting_;
};

/// Weighted rendezvous hashing: a group has one home, whoever puts to it, while that home stays eligible.
const Candidate* home_of_group(const Workload& workload, const MessageId& group) {
    const std::uint64_t seed = XXH3_64bits(group.bytes.data(), group.bytes.size());
    return std::ranges::max(workload.eligible(), {}, [&](const Candidate* one) {
        const std::string& manager = one->path.manager;
        const auto draw =
            static_cast<double>(XXH3_64bits_withSeed(manager.data(), manager.size(), seed) >> 11);
        return std::log(std::ldexp(draw + 1, -53)) / one->path.weight;
    });
}

/// The candidate to which an earlier batch bound the puts, if one did.
const Candidate* bound_candidate(const Workload& workload, const OpenHandle& handle) {
    const auto bound = handle.bindings.find(workload.name());
    if (bound == handle.bindings.end()) return nullptr;
    for (const Candidate* one : workload.eligible())
        if (one->path.channel == bound->second) return one;
    return nullptr;
}

}  // namespace

std::set<std::string> channels_in_rotation(Transaction& tx, const Workload& workload) {
    const Turns turns = tx.find<Turns>(workload.name()).value_or(Turns{});
    return {turns.channels.begin(), turns.channels.end()};
}

std::vector<Share> deal(Transaction& tx, const Workload& workload, const Batch& batch, OpenHandle& handle,
                        bool rehearsal) {
    const MessageId& group = batch.descriptor.group_id;
    if (workload.binding == Binding::group && !group.empty())
        return {{home_of_group(workload, group), batch.slots(), true}};
    const bool binds = workload.binding == Binding::open;
    if (const Candidate* bound = binds ? bound_candidate(workload, handle) : nullptr)
        return {{bound, batch.slots(), true}};

    Rota rota{tx, workload};
    std::vector<Share> shares;
    if (binds) {
        shares.push_back({rota.eligible()[rota.take_turn()], batch.slots(), true});
        if (!rehearsal) handle.bindings[workload.name()] = shares.front().candidate->path.channel;
    } else {
        for (const Candidate* one : rota.eligible()) shares.push_back({one});
        for (const storage::Slot slot : batch.slots()) shares[rota.take_turn()].slots.add(slot);
        std::erase_if(shares, [](const Share& share) { return share.slots.empty(); });
    }
    if (!rehearsal) std::move(rota).save(tx);
    return shares;
}

}  // namespace qm

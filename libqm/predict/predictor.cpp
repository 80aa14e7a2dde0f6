#include "libqm/predict/predictor.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libqm/delivery/mover.h"
#include "libqm/routing/workload.h"
#include "libqm/transport/end_rules.h"
#include "storage/model/packer.h"

namespace qm {
namespace {

/// Reply queues can give each message an address of its own.
constexpr std::size_t max_entrances = 1000;

}  // namespace

/// Each address has a delivery of its own, as it has its own choice among a cluster's members.
struct Predictor::Entrance {
    explicit Entrance(Transaction& tx) : delivery(tx) { delivery.belong_to(handle); }

    OpenHandle handle;
    Delivery delivery;
    std::vector<const Crossing*> failing;
};

struct Predictor::Site {
    /// For a manager other than the predictor's own.
    std::optional<Manager> opened;
    std::optional<Snapshot> tx;
    DryRun dry_run;
    /// By address, and by whether a cluster channel brings the messages.
    std::map<std::pair<Address, bool>, Entrance> entrances;
    std::map<Lane, Crossing> crossings;
};

Predictor::Predictor(Manager& manager, Purpose purpose)
    : manager_(manager), purpose_(purpose), neighbours_(manager.home()) {}

Predictor::~Predictor() = default;

Predictor::Site& Predictor::site(const std::string& manager) {
    if (const auto known = sites_.find(manager); known != sites_.end()) return *known->second;
    auto made = std::make_unique<Site>();
    made->tx.emplace(manager == manager_.name()
                         ? manager_
                         : made->opened.emplace(manager_.home(), manager, Manager::Need::any_state));
    return *sites_.emplace(manager, std::move(made)).first->second;
}

Transaction& Predictor::tx(const std::string& manager) {
    return *site(manager).tx;
}

void Predictor::start_again() {
    Site& own = site(manager_.name());
    own.entrances.clear();
    own.crossings.clear();
    own.tx.emplace(manager_);
}

Predictor::Depths Predictor::depths() const {
    Depths all;
    for (const auto& [name, site] : sites_) all[name] = site->dry_run.gained;
    return all;
}

void Predictor::go_back_to(const Depths& depths) {
    for (auto& [name, site] : sites_)
        site->dry_run.gained = depths.contains(name) ? depths.at(name) : Depths::mapped_type{};
}

void Predictor::empty_queues() {
    for (auto& [name, site] : sites_)
        for (auto& [queue, gained] : site->dry_run.gained)
            gained = -static_cast<std::int64_t>(site->tx->store().depth(queue));
}

const Crossing& Predictor::crossing(const std::string& manager, const Lane& lane) {
    Site& here = site(manager);
    if (const auto known = here.crossings.find(lane); known != here.crossings.end()) return known->second;
    return here.crossings[lane] = examine_crossing(neighbours_, *here.tx, lane, purpose_ == Purpose::plan);
}

bool Predictor::drains(const Crossing& crossing) const {
    // A reroute job waits for the answer of another host, and a put does not.
    return !crossing.obstacle && (crossing.receiver || purpose_ == Purpose::plan);
}

Predictor::Entrance& Predictor::entrance(const Arrival& at) {
    Site& here = site(at.manager);
    const bool from_cluster = at.by != nullptr && at.by->ends_in_cluster();
    const auto [entry, added] = here.entrances.try_emplace({at.address, from_cluster}, *here.tx);
    if (added) {
        entry->second.handle.from_cluster_channel = from_cluster;
        entry->second.delivery.store_nothing(here.dry_run);
        allow_for_reallocation(at, entry->second);
    }
    return entry->second;
}

Delivery& Predictor::delivery(const Arrival& at) {
    return entrance(at).delivery;
}

/// A message that is not bound leaves a channel that fails for one that works, so the route is resolved again
/// as it would be after each failure.
void Predictor::allow_for_reallocation(const Arrival& at, Entrance& entrance) {
    OpenHandle later = entrance.handle;
    std::vector<const Crossing*> failing;
    for (;;) {
        const Route route = resolve(tx(at.manager), at.address, later);
        if (!route.spreads()) break;
        const Workload& workload = *route.workload;
        if (workload.binding == Binding::open && workload.subject != Workload::Subject::manager) return;
        const std::size_t known = failing.size();
        bool all_work = true;
        for (const Candidate* one : workload.eligible()) {
            const Crossing* way =
                one->local ? nullptr : &crossing(at.manager, cluster_lane(one->path.channel));
            if (way == nullptr || !way->obstacle) continue;
            all_work = false;
            if (later.failing.insert(one->path.channel).second) failing.push_back(way);
        }
        if (all_work) break;
        if (failing.size() == known) return;
    }
    entrance.handle = std::move(later);
    entrance.failing = std::move(failing);
}

void Predictor::apply(Site& site, Delivery& delivery, DeliveryRules rules, Batch batch,
                      std::vector<Mishap>& mishaps) const {
    std::vector<DryRun::Landing>& landings = site.dry_run.landings;
    std::size_t settled = landings.size();
    rules.after_delivering = [&, then = std::move(rules.after_delivering)](const Batch& delivered) {
        settled = landings.size();
        if (then) then(delivered);
    };
    rules.after_dead_lettering = [&](const Batch& dead, const Error& cause, const std::string& queue) {
        for (; settled < landings.size(); ++settled) landings[settled].is_copy = true;
        mishaps.push_back({Mishap::Kind::dead_lettered, dead, cause, queue});
    };
    rules.waits = [&](const Error& /*cause*/) { return purpose_ == Purpose::plan; };
    while (auto stuck = deliver_or_dead_letter(delivery, batch, rules))
        mishaps.push_back({stuck->waiting ? Mishap::Kind::refused : Mishap::Kind::stuck,
                           batch.split_off(stuck->waiting ? stuck->count : batch.size()),
                           std::move(stuck->cause)});
}

Hop Predictor::arrive(const Arrival& at, Batch batch) {
    Site& here = site(at.manager);
    Entrance& way_in = entrance(at);
    std::vector<Mishap> mishaps;
    if (at.by != nullptr) {
        const Receiver receiver = at.by->receiver.value_or(Receiver{.max_length = SIZE_MAX});
        DeliveryRules rules =
            receiving_rules(way_in.delivery, receiver, at.by->sender.channel, batch.descriptor);
        apply(here, way_in.delivery, std::move(rules), std::move(batch), mishaps);
    } else if (Outcome outcome = way_in.delivery.put(at.address, Batch{batch}); outcome.refusal) {
        batch.split_off(outcome.accepted);
        mishaps.push_back({Mishap::Kind::refused, batch.first(outcome.refused), std::move(*outcome.refusal)});
    }
    const Route& route = way_in.delivery.route(at.address);
    if (route.publishes())
        for (DryRun::Landing& landing : here.dry_run.landings) landing.is_copy = true;
    return {route, way_in.failing, std::move(mishaps), std::exchange(here.dry_run.landings, {}),
            std::exchange(here.dry_run.copies, {})};
}

Departure Predictor::depart(const std::string& manager, const Lane& lane, Batch batch) {
    Site& here = site(manager);
    Departure departure{crossing(manager, lane)};
    const Crossing& way = departure.crossing;
    if (way.obstacle && (purpose_ == Purpose::put || way.peer.empty())) {
        departure.mishaps.push_back({Mishap::Kind::waiting, std::move(batch), *way.obstacle});
        return departure;
    }
    if (!batch.loaded()) tx().store().load(batch);
    if (drains(way)) here.dry_run.gained[lane.queue] -= std::ssize(batch);
    Delivery delivery{*here.tx};
    delivery.store_nothing(here.dry_run);
    DeliveryRules rules = sending_rules(delivery, way.sender, way.max_length(), batch.descriptor,
                                        [&](const Batch& fit) { departure.carried.push_back(fit); });
    apply(here, delivery, std::move(rules), std::move(batch), departure.mishaps);
    here.dry_run.landings.clear();
    return departure;
}

void Predictor::follow(const std::string& manager, DryRun::Landing landing, std::vector<Mishap>& mishaps) {
    if (!landing.transmits) return;
    Departure departure = depart(manager, landing.lane, std::move(landing.batch));
    const Crossing& way = departure.crossing;
    std::vector<Mishap> found = std::move(departure.mishaps);
    std::vector<DryRun::Landing> onward;
    if (way.reaches_home)
        for (Batch& batch : departure.carried) {
            const Arrival there{way.peer, batch.descriptor.transmission.value().destination, &way};
            Hop hop = arrive(there, std::move(batch));
            note_copies(hop);
            std::ranges::move(hop.mishaps, std::back_inserter(found));
            std::ranges::move(hop.landings, std::back_inserter(onward));
        }
    for (const Mishap& mishap : found) {
        if (mishap.kind != Mishap::Kind::stuck) continue;
        Site& here = site(manager);
        here.dry_run.gained[landing.lane.queue] += std::ssize(mishap.messages);
        here.crossings.at(landing.lane).obstacle = mishap.cause;
    }
    for (DryRun::Landing& next : onward) follow(way.peer, std::move(next), found);
    if (!landing.is_copy) std::ranges::move(found, std::back_inserter(mishaps));
}

void Predictor::run_channels() {
    for (auto& [landing, hear] : std::exchange(unsent_, {})) {
        std::vector<Mishap> mishaps;
        follow(manager_.name(), std::move(landing), mishaps);
        for (Mishap& mishap : mishaps) hear(std::move(mishap));
    }
}

void Predictor::note_copies(const Hop& hop) {
    for (const auto& [subscription, amiss] : hop.copies) copies_.add(amiss);
}

std::optional<std::string> Predictor::warning_about_copies() const {
    if (!copies_.refusal) return std::nullopt;
    return fmt::format("of the subscribers' copies, {} would be dead-lettered and {} left out: {}",
                       copies_.dead_lettered, copies_.skipped, copies_.refusal->summary());
}

Outcome Predictor::offer(const Address& address, Batch batch, const Listener& hear) {
    Site& own = site(manager_.name());
    if (own.entrances.size() > max_entrances) own.entrances.clear();
    std::size_t accepted = 0;
    for (bool emptied = false;;) {
        Hop hop = arrive({manager_.name(), address}, batch);
        note_copies(hop);
        for (DryRun::Landing& landing : hop.landings)
            if (landing.transmits) unsent_.emplace_back(std::move(landing), hear);
        if (hop.mishaps.empty()) return {accepted + batch.size()};
        Mishap& refusal = hop.mishaps.front();
        const auto before_refusal = storage::Bitmap::range(0, refusal.messages.slots().find(0));
        accepted += batch.only(before_refusal).size();
        batch.drop(before_refusal);
        // The channels are run when a transmission queue fills, and a reroute job waits for them.
        if (refusal.cause.reason() == Reason::q_full && hop.route.onward) {
            if (!unsent_.empty()) {
                run_channels();
                continue;
            }
            const std::string& queue = hop.route.queue().name;
            if (purpose_ == Purpose::plan && !std::exchange(emptied, true) &&
                drains(crossing(manager_.name(), {queue}))) {
                own.dry_run.gained[queue] = -static_cast<std::int64_t>(own.tx->store().depth(queue));
                continue;
            }
        }
        return {accepted, refusal.messages.size(), std::move(refusal.cause)};
    }
}

Outcome Predictor::move(const Address& address, Batch batch, const Listener& hear, bool copy) {
    require_receiver(delivery({manager_.name(), address}), address, batch.descriptor);
    const std::string source = batch.lane().queue;
    Outcome outcome = offer(address, std::move(batch), hear);
    if (!copy) site(manager_.name()).dry_run.gained[source] -= static_cast<std::int64_t>(outcome.accepted);
    return outcome;
}

Batch probe_message(std::size_t length) {
    storage::Packer packer;
    packer.describe({});
    packer.adopt(std::string(length, ' '));
    return packer.take().front();
}

}  // namespace qm

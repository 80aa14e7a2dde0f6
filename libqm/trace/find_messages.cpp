// find_messages: where some messages are now, and how they came there.

#include <algorithm>
#include <map>
#include <set>

#include "libqm/objects/catalog.h"
#include "libqm/predict/predictor.h"
#include "libqm/queues/expiry.h"
#include "libqm/queues/scan.h"
#include "libqm/rights/check.h"
#include "libqm/trace/survey.h"

namespace qm {
namespace {

Sighting sighting_of(const std::string& manager, const Batch& batch) {
    using enum Sighting::State;
    const Lane& lane = batch.lane();
    Sighting sighting{.manager = manager, .queue = lane.queue};
    if (const auto& header = batch.descriptor.transmission) {
        sighting.state = lane.kind == Lane::Kind::sent ? in_flight : waiting;
        sighting.channel = lane.tag;
        sighting.destination = header->destination;
    } else if (const auto& dead = batch.descriptor.dead_letter) {
        sighting.state = dead_lettered;
        sighting.destination = dead->destination;
        sighting.cause = Error{static_cast<Reason>(dead->reason), dead->detail};
    }
    if (lane.kind == Lane::Kind::hidden) sighting.state = archived;
    return sighting;
}

/// The lanes that hold messages, of the queues that the user may browse.
std::vector<Lane> searchable_lanes(Transaction& tx, std::vector<Error>& gaps) {
    std::vector<Lane> lanes;
    for (const Object& queue : list_objects(tx, ObjectClass::queue)) {
        try {
            for (storage::LaneState& state : tx.store().lanes(queue.name)) {
                if (state.depth == 0) continue;
                require_rights(tx, {RequiredAuthority::on_queue(queue.name, Authority::browse)});
                lanes.push_back(std::move(state.lane));
            }
        } catch (const Error& refusal) {
            gaps.push_back(refusal);
        }
    }
    return lanes;
}

class Searcher {
public:
    Searcher(const Home& home, const Search& search)
        : home_(home), search_(search), selection_(search.selection), trails_(search.managers) {
        const Filter checked{selection_};
    }

    std::vector<Error> run() && {
        for (const std::string& name : search_.managers) {
            Neighbours neighbours{home_};
            std::optional<Scan> scan;
            while (take_step(neighbours, name, scan))
                if (sightings_.size() >= sightings_at_once) report();
        }
        report();
        report_gone();
        return std::move(gaps_);
    }

private:
    /// The audit trails are read once for so many.
    static constexpr std::size_t sightings_at_once = 20'000;

    /// Returns whether the manager has more.
    bool take_step(Neighbours& neighbours, const std::string& name, std::optional<Scan>& scan) try {
        Manager& manager = neighbours.open(name);
        if (!scan) catch_up_with_expiry(manager);
        const std::size_t before = sightings_.size();
        Snapshot tx{manager};
        if (!scan) scan.emplace(tx, searchable_lanes(tx, gaps_), selection_, Scan::Purpose::browse);
        scan->step(tx, sightings_at_once, [&](Batch& batch) {
            add(name, batch);
            return true;
        });
        tx.commit();
        explain_waits(manager, std::span{sightings_}.subspan(before));
        return !scan->done();
    } catch (const std::exception&) {
        gaps_.push_back(current_error());
        std::erase(trails_, name);
        return false;
    }

    void add(const std::string& manager, const Batch& batch) {
        const Sighting sighting = sighting_of(manager, batch);
        for (const storage::Slot slot : batch.slots()) {
            sightings_.emplace_back(sighting).id = batch.id(slot);
            if (search_.with_stories) add_to_story(stories_[batch.id(slot)], batch.descriptor);
            if (selection_.ids) seen_.insert(batch.id(slot));
        }
        if (selection_.limit) *selection_.limit -= batch.size();
    }

    static void explain_waits(Manager& manager, std::span<Sighting> sightings) {
        Predictor predictor{manager, Predictor::Purpose::put};
        for (Sighting& sighting : sightings) {
            if (sighting.state != Sighting::State::waiting) continue;
            const Lane lane{sighting.queue, Lane::Kind::ready, sighting.channel};
            const Crossing& crossing = predictor.crossing(manager.name(), lane);
            sighting.channel = crossing.sender.channel;
            sighting.cause = crossing.obstacle;
        }
    }

    void report() {
        std::vector<MessageId> ids;
        for (const auto& [id, story] : stories_) ids.push_back(id);
        if (!ids.empty()) add_audited(stories_, IdSet{std::move(ids)}, home_, trails_, gaps_);
        for (const Sighting& sighting : std::exchange(sightings_, {}))
            search_.found(sighting, stories_[sighting.id]);
        stories_.clear();
    }

    /// The trails know a message by its id alone.
    void report_gone() {
        Selection others = search_.selection;
        std::vector<MessageId> ids = std::exchange(others.ids, {}).value_or(std::vector<MessageId>{});
        std::erase_if(ids, [&](const MessageId& id) { return seen_.contains(id); });
        if (ids.empty() || others.filters() || others.limit) return;
        add_audited(stories_, IdSet{std::move(ids)}, home_, trails_, gaps_);
        for (const auto& [id, story] : stories_)
            if (!seen_.contains(id)) search_.gone(id, story);
    }

    const Home& home_;
    const Search& search_;
    /// With what is left of its limit.
    Selection selection_;
    /// The managers that have not failed.
    std::vector<std::string> trails_;
    std::vector<Sighting> sightings_;
    Stories stories_;
    std::set<MessageId> seen_;
    std::vector<Error> gaps_;
};

}  // namespace

std::string_view to_string(Sighting::State state) {
    constexpr std::array<std::string_view, 5> names{"queued", "waiting", "in_flight", "dead_lettered",
                                                    "archived"};
    return names.at(static_cast<std::size_t>(state));
}

std::vector<Error> find_messages(const Home& home, const Search& search) {
    return Searcher{home, search}.run();
}

}  // namespace qm

// find_messages: where some messages are now.

#include "libqm/objects/catalog.h"
#include "libqm/predict/crossing.h"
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
std::vector<Lane> searchable_lanes(Transaction& tx, Search& search) {
    std::vector<Lane> lanes;
    for (const Object& queue : list_objects(tx, ObjectClass::queue)) {
        try {
            for (storage::LaneState& state : tx.store().lanes(queue.name)) {
                if (state.depth == 0) continue;
                require_rights(tx, {RequiredAuthority::on_queue(queue.name, Authority::browse)});
                lanes.push_back(std::move(state.lane));
            }
        } catch (const Error& refusal) {
            search.gaps.push_back(refusal);
        }
    }
    return lanes;
}

void search_manager(Neighbours& neighbours, Manager& manager, const std::vector<MessageId>& ids,
                    Search& search) {
    std::optional<Scan> scan;
    std::vector<Sighting> found;
    do {
        Snapshot tx{manager};
        if (!scan)
            scan.emplace(tx, searchable_lanes(tx, search), Selection{.ids = ids}, Scan::Purpose::browse);
        scan->step(tx, UINT64_MAX, [&](Batch& batch) {
            for (const storage::Slot slot : batch.slots())
                found.emplace_back(sighting_of(manager.name(), batch)).id = batch.id(slot);
            return true;
        });
    } while (!scan->done());

    std::map<Lane, Crossing> crossings;
    for (Sighting& sighting : found) {
        if (sighting.state == Sighting::State::waiting) {
            const Lane lane{sighting.queue, Lane::Kind::ready, sighting.channel};
            if (!crossings.contains(lane)) crossings[lane] = examine_crossing(neighbours, manager, lane);
            sighting.channel = crossings[lane].sender.channel;
            sighting.cause = crossings[lane].obstacle;
        }
        search.sightings.push_back(std::move(sighting));
    }
}

}  // namespace

std::string_view to_string(Sighting::State state) {
    constexpr std::array<std::string_view, 5> names{"queued", "waiting", "in_flight", "dead_lettered",
                                                    "archived"};
    return names.at(static_cast<std::size_t>(state));
}

Search find_messages(const Home& home, const std::vector<std::string>& managers,
                     const std::vector<MessageId>& ids) {
    Search search;
    for (const std::string& name : managers) {
        try {
            Neighbours neighbours{home};
            search_manager(neighbours, neighbours.open(name), ids, search);
        } catch (const std::exception&) {
            search.gaps.push_back(current_error());
        }
    }
    return search;
}

}  // namespace qm

#include "libqm/jobs/pass.h"

#include <fmt/format.h>

#include "libqm/rights/audit.h"

namespace qm {

Selection planned_selection(const JobOrders& orders, Time now) {
    Selection selection = orders.selection.restored();
    if (selection.older_than) *selection.older_than += now - orders.planned;
    if (selection.newer_than) *selection.newer_than += now - orders.planned;
    return selection;
}

Selection leg_selection(const JobOrders& orders, const Leg& leg, Time now) {
    Selection selection = planned_selection(orders, now);
    selection.limit = leg.count();
    std::set<Place> places;
    for (const Consignment& consignment : leg.consignments)
        places.insert(consignment.places.begin(), consignment.places.end());
    selection.descriptor_test = [places = std::move(places), &orders](const Descriptor& descriptor) {
        return places.contains(named_place(descriptor, orders.options));
    };
    if (leg.max_length)
        selection.message_test = [limit = *leg.max_length](const Message& message) {
            return message.body.size() <= limit;
        };
    return selection;
}

bool readdresses(const JobRecord& job, const Leg& leg) {
    return leg.objects && leg.objects->transmission_queue == job.source;
}

Pass::Pass(Transaction& tx, OwnedJob& job, const Leg& leg, std::uint64_t most)
    : job_(job.record),
      orders_(job.orders),
      leg_(leg),
      progress_(job.record.leg.value()),
      met_before_(progress_.met),
      mover_(make_scan(tx, most), make_rules()) {
    for (std::size_t index = 0; index < leg.consignments.size(); ++index)
        for (const Place& place : leg.consignments[index].places) consignment_of_[place] = index;
}

Scan Pass::make_scan(Transaction& tx, std::uint64_t most) {
    Selection selection = leg_selection(orders_, leg_, tx.now());
    selection.limit = std::min(most, leg_.count() - progress_.met);
    std::vector<storage::Cursor> place;
    for (const Mark& mark : progress_.place) place.push_back(mark.cursor());
    Scan scan{tx, {}, std::move(selection), Scan::Purpose::take};
    scan.go_to(std::move(place));
    return scan;
}

MoveRules Pass::make_rules() {
    return {.direct = [this](Transaction& tx, Descriptor& descriptor) { return direct(tx, descriptor); },
            .copy = job_.copy,
            .after_moving =
                [this](Transaction& /*tx*/, const Batch& batch, const Target& /*target*/) {
                    progress_.consignments[current_].moved += batch.size();
                    undo_log_.add(batch, leg_.consignments[current_].destination);
                },
            .job = job_.number};
}

Target Pass::direct(Transaction& tx, Descriptor& descriptor) {
    const Place place = named_place(descriptor, orders_.options);
    current_ = consignment_of_.at(place);
    if (progress_.consignments.at(current_).barred) return Stay{};
    const Address& entry = leg_.consignments[current_].entry;
    undo_log_.expect_at(tx, entry);
    strip_headers(tx, descriptor, orders_.options.strip, place);
    // Where the operator sends a publication it is no echo, even on a topic that it came from.
    const bool redirected = place.retry && redirector_.target(tx, place.address) != place.address;
    const bool bound_as_before =
        (orders_.options.aim == Aim::original && place != Place{} && !redirected) ||
        (descriptor.transmission && leg_.consignments[current_].destination.manager == tx.manager_name());
    if (!bound_as_before) descriptor.publication.sources.clear();
    if (!readdresses(job_, leg_)) return entry;
    // The queue grows no deeper, so it need not have room.
    descriptor.transmission = Transmission{leg_.remote};
    return Lane{job_.source};
}

void Pass::record_step(Transaction& tx) {
    progress_.met = met_before_ + mover_.tally().moved + mover_.tally().left;
    progress_.place.clear();
    if (progress_.met < leg_.count())
        for (const storage::Cursor& cursor : mover_.scan().place())
            progress_.place.push_back(Mark::of(cursor));
    const std::uint64_t moved = undo_log_.close(tx, job_);
    if (moved == 0) return;
    job_.moved += moved;
    progress_.last_move = tx.now();
    audit(tx, {job_.copy ? "reroute copies" : "reroute", job_.source,
               fmt::format("job {}, to {}", job_.number, job_.destination), moved});
}

}  // namespace qm

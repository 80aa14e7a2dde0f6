#include "libqm/jobs/pass.h"

#include <fmt/format.h>

#include "libqm/delivery/redirects.h"
#include "libqm/queues/selection_text.h"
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
    std::set<NamedPlace> places;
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

void Pass::begin(Selection selection, std::uint64_t most, MoveRules rules) {
    selection.limit = std::min(most, leg().count() - progress().met);
    std::vector<storage::Cursor> place;
    for (const Mark& mark : progress().place) place.push_back(mark.cursor());
    mover_.emplace(Scan{std::move(place), std::move(selection), Scan::Purpose::take}, std::move(rules));
}

void Pass::record_step(Transaction& tx) {
    const MoveTally& tally = mover().tally();
    progress().met = met_before_ + tally.moved + tally.left + tally.refused();
    progress().place.clear();
    if (progress().met < leg().count())
        for (const storage::Cursor& cursor : mover().scan().place())
            progress().place.push_back(Mark::of(cursor));
    if (const std::uint64_t moved = undo_log_.close(tx, job())) {
        job().moved += moved;
        progress().last_move = tx.now();
    }
    account_for_step(tx);
}

namespace {

/// Sends each message where the plan says.
class ReroutePass final : public Pass {
public:
    ReroutePass(Transaction& tx, OwnedJob& owned, std::uint64_t most) : Pass(owned) {
        for (std::size_t index = 0; index < leg().consignments.size(); ++index)
            for (const NamedPlace& place : leg().consignments[index].places) consignment_of_[place] = index;
        begin(
            leg_selection(orders(), leg(), tx.now()), most,
            {.direct = [this](Transaction& step, Descriptor& descriptor) { return direct(step, descriptor); },
             .copy = job().copy,
             .after_moving =
                 [this](Transaction& /*step*/, const Batch& batch, const Target& /*target*/) {
                     progress().consignments[current_].moved += batch.size();
                     undo_log().add(batch, leg().consignments[current_].destination);
                     moved_.add(batch);
                 },
             .job = job().number});
    }

    [[nodiscard]] std::size_t current() const override { return current_; }

private:
    Target direct(Transaction& tx, Descriptor& descriptor) {
        const NamedPlace place = named_place(descriptor, orders().options);
        current_ = consignment_of_.at(place);
        if (progress().consignments.at(current_).barred) return Stay{};
        const Address& entry = leg().consignments[current_].entry;
        undo_log().expect_at(tx, entry);
        const Address& destination = leg().consignments[current_].destination;
        const bool keeps_its_way = descriptor.transmission && !strips_transmission(orders().options.strip) &&
                                   destination.manager == tx.manager_name();
        if (!keeps_its_way)
            note_destination(tx, descriptor,
                             place == NamedPlace{} ? destination
                             : place.retry         ? redirector_.target(tx, place.address)
                                                   : place.address);
        strip_headers(tx, descriptor, orders().options.strip, place);
        if (!readdresses(job(), leg())) return entry;
        // The queue grows no deeper, so it need not have room.
        descriptor.transmission = Transmission{leg().remote};
        descriptor.publication.needs_receiver = true;
        return Lane{job().source};
    }

    void account_for_step(Transaction& tx) override {
        audit(tx,
              {.action = job().copy ? "reroute copies" : "reroute",
               .object = job().source,
               .detail = fmt::format("job {}, to {}", job().number, job().destination),
               .selection = selection_text_},
              std::exchange(moved_, {}));
    }

    const std::string selection_text_ = to_string(orders().selection.restored());
    std::map<NamedPlace, std::size_t> consignment_of_;
    std::size_t current_ = 0;
    Redirector redirector_;
    MessageList moved_;
};

}  // namespace

std::unique_ptr<Pass> make_reroute_pass(Transaction& tx, OwnedJob& job, std::uint64_t most) {
    return std::make_unique<ReroutePass>(tx, job, most);
}

}  // namespace qm

#include "libqm/reroute/census.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/dead_letters/redirects.h"
#include "libqm/messages/queue.h"
#include "libqm/messages/scan.h"
#include "libqm/reroute/lease.h"
#include "libqm/routing/resolve.h"

namespace qm {
namespace {

/// Enough to show the operator what would be merged.
constexpr std::size_t overridden_examples = 4;

void visit_in_steps(Manager& manager, Scan& scan, const std::function<void(Transaction&, Batch&)>& visit) {
    while (!scan.done()) {
        Transaction tx{manager};
        scan.step(tx, UINT64_MAX, [&](Batch& batch) {
            visit(tx, batch);
            return true;
        });
        tx.commit();
    }
}

void visit_selected_again(Manager& manager, const RerouteRequest& request,
                          const std::function<void(Transaction&, Batch&)>& visit) {
    Transaction start{manager};
    Scan scan{start, visible_lanes(start, resolve_for_get(start, request.queue).name), request.selection,
              Scan::Purpose::take};
    start.commit();
    visit_in_steps(manager, scan, visit);
}

std::uint64_t count_longer(Transaction& tx, Batch& batch, std::size_t most_length) {
    if (batch.longest() <= most_length) return 0;
    tx.store().load(batch);
    std::uint64_t count = 0;
    for (const storage::Slot slot : batch.slots())
        if (batch.body(slot).size() > most_length) ++count;
    return count;
}

void count_in(Census& census, const Batch& batch, const RerouteOptions& options, std::string_view manager) {
    const Descriptor& descriptor = batch.descriptor;
    const std::uint64_t size = batch.size();
    const Place place = named_place(descriptor, options);
    census.selected += size;
    if (batch.lane().kind == Lane::Kind::sent) census.in_flight += size;
    census.places[place] += {size, descriptor.transmission ? size : 0, batch.longest()};
    if (census.places.size() > most_places)
        throw Error{Exit::refused, fmt::format("the messages name more than {} destinations", most_places),
                    fmt::format("Take them in parts, with -n {} or a narrower selection.", most_places)};
    if (place != Place{} || census.overridden.size() == overridden_examples) return;
    if (const Place original = original_place(descriptor, options.strip); original != Place{})
        census.overridden.insert(relative_to(manager, original.address));
}

}  // namespace

Headcount& Headcount::operator+=(const Headcount& more) {
    messages += more.messages;
    with_transmission_header += more.with_transmission_header;
    longest = std::max(longest, more.longest);
    return *this;
}

Census take_census(Manager& manager, const RerouteRequest& request) {
    Transaction tx{manager};
    const Object source = resolve_for_get(tx, request.queue);
    require_not_leased(tx, ObjectClass::queue, source.name);
    Census census{.source = source.name,
                  .source_created = source.created,
                  .transmits = source.is("USAGE", "XMITQ"),
                  .depth = queue_depth(tx, source.name),
                  .taken = tx.now()};
    Scan scan{tx, visible_lanes(tx, source.name), request.selection, Scan::Purpose::take};
    for (const storage::Cursor& cursor : scan.place())
        if (cursor.lane.kind == Lane::Kind::ready) census.lanes.push_back(Mark::of(cursor));
    tx.commit();
    visit_in_steps(manager, scan, [&](Transaction& /*tx*/, Batch& batch) {
        count_in(census, batch, request.options, manager.name());
    });
    return census;
}

std::map<Place, std::uint64_t> count_too_long(Manager& manager, const RerouteRequest& request,
                                              const std::map<Place, std::size_t>& limits) {
    std::map<Place, std::uint64_t> counts;
    if (limits.empty()) return counts;
    visit_selected_again(manager, request, [&](Transaction& tx, Batch& batch) {
        const auto limit = limits.find(named_place(batch.descriptor, request.options));
        if (limit != limits.end()) counts[limit->first] += count_longer(tx, batch, limit->second);
    });
    return counts;
}

std::map<Place, std::uint64_t> count_fitting(Manager& manager, const RerouteRequest& request,
                                             const std::map<Place, Berth>& berths,
                                             std::map<Address, std::uint64_t> room) {
    std::map<Place, std::uint64_t> counts;
    if (berths.empty()) return counts;
    for (const auto& [place, berth] : berths) counts[place] = 0;
    visit_selected_again(manager, request, [&](Transaction& tx, Batch& batch) {
        const auto berth = berths.find(named_place(batch.descriptor, request.options));
        if (berth == berths.end()) return;
        std::uint64_t& left = room[berth->second.destination];
        if (left == 0) return;
        const auto fitting =
            std::min<std::uint64_t>(left, batch.size() - count_longer(tx, batch, berth->second.most_length));
        counts[berth->first] += fitting;
        left -= fitting;
    });
    return counts;
}

std::uint64_t count_selected(Transaction& tx, const std::vector<Lane>& lanes, Selection selection) {
    std::uint64_t count = 0;
    for (Scan scan{tx, lanes, std::move(selection), Scan::Purpose::browse}; !scan.done();)
        scan.step(tx, UINT64_MAX, [&](Batch& batch) {
            count += batch.size();
            return true;
        });
    return count;
}

}  // namespace qm

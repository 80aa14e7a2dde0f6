#include "libqm/reroute/selection_count.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/delivery/redirects.h"
#include "libqm/objects/lease.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/routing/resolve.h"

namespace qm {
namespace {

/// Enough to show the operator what would be merged.
constexpr std::size_t overridden_examples = 4;

void visit_in_steps(Manager& manager, Scan& scan, const std::function<void(Transaction&, Batch&)>& visit) {
    while (!scan.done()) {
        Snapshot tx{manager};
        scan.step(tx, UINT64_MAX, [&](Batch& batch) {
            visit(tx, batch);
            return true;
        });
        tx.commit();
    }
}

void visit_selected_again(Manager& manager, const RerouteRequest& request,
                          const std::function<void(Transaction&, Batch&)>& visit) {
    Snapshot start{manager};
    Scan scan{start, visible_lanes(start, resolve_for_get(start, request.queue).name), request.selection,
              Scan::Purpose::take};
    start.commit();
    visit_in_steps(manager, scan, visit);
}

std::uint64_t count_longer(Transaction& tx, Batch& batch, std::size_t max_length) {
    if (batch.longest() <= max_length) return 0;
    tx.store().load(batch);
    std::uint64_t count = 0;
    for (const storage::Slot slot : batch.slots())
        if (batch.body(slot).size() > max_length) ++count;
    return count;
}

void count_in(SelectionCount& selection_count, const Batch& batch, const RerouteOptions& options,
              std::string_view manager) {
    const Descriptor& descriptor = batch.descriptor;
    const std::uint64_t size = batch.size();
    const Place place = named_place(descriptor, options);
    selection_count.selected += size;
    if (batch.lane().kind == Lane::Kind::sent) selection_count.in_flight += size;
    selection_count.places[place] += {size, descriptor.transmission ? size : 0, batch.longest()};
    if (selection_count.places.size() > max_places)
        throw Error{Exit::refused, fmt::format("the messages name more than {} destinations", max_places),
                    fmt::format("Take them in parts, with -n {} or a narrower selection.", max_places)};
    if (place != Place{} || selection_count.overridden.size() == overridden_examples) return;
    if (const Place original = original_place(descriptor, options.strip); original != Place{})
        selection_count.overridden.insert(relative_to(manager, original.address));
}

}  // namespace

MessageCount& MessageCount::operator+=(const MessageCount& more) {
    messages += more.messages;
    with_transmission_header += more.with_transmission_header;
    longest = std::max(longest, more.longest);
    return *this;
}

SelectionCount count_selection(Manager& manager, const RerouteRequest& request) {
    Snapshot tx{manager};
    const Object source = resolve_for_get(tx, request.queue);
    require_not_leased(tx, ObjectClass::queue, source.name);
    SelectionCount selection_count{.source = source.name,
                                   .source_created = source.created,
                                   .transmits = source.is("USAGE", "XMITQ"),
                                   .depth = queue_depth(tx, source.name),
                                   .taken = tx.now()};
    Scan scan{tx, visible_lanes(tx, source.name), request.selection, Scan::Purpose::take};
    for (const storage::Cursor& cursor : scan.place())
        if (cursor.lane.kind == Lane::Kind::ready) selection_count.lanes.push_back(Mark::of(cursor));
    tx.commit();
    visit_in_steps(manager, scan, [&](Transaction& /*tx*/, Batch& batch) {
        count_in(selection_count, batch, request.options, manager.name());
    });
    return selection_count;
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
            std::min<std::uint64_t>(left, batch.size() - count_longer(tx, batch, berth->second.max_length));
        counts[berth->first] += fitting;
        left -= fitting;
    });
    return counts;
}

}  // namespace qm

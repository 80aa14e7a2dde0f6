#include "libqm/reroute/selection_count.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/delivery/redirects.h"
#include "libqm/objects/handles.h"
#include "libqm/objects/lease.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/routing/resolve.h"

namespace qm {
namespace {

/// Enough to show the operator what would be merged.
constexpr std::size_t overridden_examples = 4;

void count_in(SelectionCount& selection_count, const Batch& batch, const RerouteOptions& options,
              std::string_view manager) {
    const Descriptor& descriptor = batch.descriptor;
    const std::uint64_t size = batch.size();
    const NamedPlace place = named_place(descriptor, options);
    selection_count.selected += size;
    if (batch.lane().kind == Lane::Kind::sent) selection_count.in_flight += size;
    selection_count.places[place] += {size, descriptor.transmission ? size : 0};
    if (selection_count.places.size() > max_places)
        throw Error{Exit::refused, fmt::format("the messages name more than {} destinations", max_places),
                    fmt::format("Take them in parts, with -n {} or a narrower selection.", max_places)};
    if (place != NamedPlace{} || selection_count.overridden.size() == overridden_examples) return;
    if (const NamedPlace original = original_place(descriptor, options.strip); original != NamedPlace{})
        selection_count.overridden.insert(relative_to(manager, original.address));
}

}  // namespace

MessageCount& MessageCount::operator+=(const MessageCount& more) {
    messages += more.messages;
    with_transmission_header += more.with_transmission_header;

    return *this;
}

SelectionCount count_selection(Transaction& tx, const RerouteRequest& request) {
    const Object source = resolve_for_get(tx, request.queue);
    require_not_leased(tx, ObjectClass::queue, source.name);
    if (!request.options.copy) require_shared_input(tx.manager(), source.name);
    SelectionCount selection_count{.source = source.name,
                                   .source_created = source.created,
                                   .transmits = source.is("USAGE", "XMITQ"),
                                   .depth = queue_depth(tx, source.name),
                                   .taken = tx.now()};
    Scan scan{tx, visible_lanes(tx, source.name), request.selection, Scan::Purpose::take};
    for (const storage::Cursor& cursor : scan.place())
        if (cursor.lane.kind == Lane::Kind::ready) selection_count.lanes.push_back(Mark::of(cursor));
    const auto& ids = request.selection.ids;
    std::set<MessageId> found;
    scan.finish(tx, [&](const Batch& batch) {
        count_in(selection_count, batch, request.options, tx.manager_name());
        if (ids)
            for (const storage::Slot slot : batch.slots()) found.insert(batch.id(slot));
    });
    if (ids && !scan.exhausted())
        selection_count.missing_ids = ids->size() - std::min(ids->size(), found.size());
    return selection_count;
}

}  // namespace qm

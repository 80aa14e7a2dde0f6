#include "libqm/jobs/undo_log.h"

#include <algorithm>
#include <numeric>

#include "libqm/manager/agenda.h"
#include "libqm/objects/handles.h"
#include "libqm/queues/limits.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/routing/resolve.h"
#include "libqm/routing/workload.h"

namespace qm {
namespace {

std::string undo_page_name(JobNumber job, std::uint64_t index) {
    return sortable(job) + " " + sortable(index);
}

Origin origin_of(const Batch& batch, const Address& destination) {
    const Descriptor& former = batch.descriptor;
    return {batch.lane().tag,          destination,     former.dead_letter,   former.transmission,
            former.earlier_failures,   former.recovery, former.backout_count, former.expires,
            former.publication.sources};
}

void restore_origin(Descriptor& descriptor, const Origin& origin) {
    if (std::vector<DeadLetter>& history = descriptor.earlier_failures;
        origin.header_in_history && !history.empty()) {
        descriptor.dead_letter = std::move(history.back());
        history.pop_back();
    } else {
        descriptor.dead_letter = origin.dead_letter;
        history = origin.earlier_failures;
    }
    descriptor.transmission = origin.transmission;
    descriptor.recovery = origin.recovery;
    descriptor.backout_count = origin.backout_count;
    descriptor.expires = origin.expires;
    descriptor.publication.sources = origin.sources;
}

/// Lets messages with descriptors of their own share an entry, if their ids follow on closely. They land in
/// that order, unless their priorities differ.
bool extend(UndoEntry& entry, const Batch& batch) {
    constexpr std::uint64_t widest_shared = 256;
    const storage::Slot first = batch.slots().find(0);
    const std::uint64_t slot = batch.id(first).steps_after(entry.first).value_or(widest_shared);
    if (batch.size() > 1 || slot < entry.slots.span() || slot >= widest_shared) return false;
    entry.slots.add(static_cast<storage::Slot>(slot));
    return true;
}

/// Picks a page's messages out of the batches that it is shown, and strikes them off the page.
class Tracker {
public:
    explicit Tracker(std::vector<UndoEntry>& undo_entries)
        : undo_entries_(undo_entries), by_id_(undo_entries.size()), found_(undo_entries.size()) {
        std::iota(by_id_.begin(), by_id_.end(), 0);
        std::ranges::stable_sort(by_id_, {}, [&](std::size_t index) { return undo_entries[index].first; });
        for (const UndoEntry& undo_entry : undo_entries)
            widest_ = std::max<std::uint64_t>(widest_, undo_entry.slots.span());
    }

    void look_through(Batch batch) {
        const MessageId first = batch.id(0);
        const MessageId end = batch.id(batch.slots().span() - 1);
        auto candidate = std::ranges::partition_point(by_id_, [&](std::size_t index) {
            const MessageId& start = undo_entries_[index].first;
            return start < first && first.steps_after(start).value_or(widest_) >= widest_;
        });
        for (; candidate != by_id_.end() && undo_entries_[*candidate].first <= end && !batch.empty();
             ++candidate)
            match(*candidate, batch);
    }

    /// For each entry, its messages.
    std::vector<std::vector<Batch>>& found() { return found_; }

private:
    void match(std::size_t index, Batch& batch) {
        UndoEntry& undo_entry = undo_entries_[index];
        if (undo_entry.slots.empty()) return;
        const auto ahead = static_cast<std::int64_t>(undo_entry.first.counter() - batch.id(0).counter());
        Batch part = batch.only(undo_entry.slots.shifted(ahead));
        if (part.empty()) return;
        undo_entry.slots -= part.slots().shifted(-ahead);
        batch.drop(part.slots());
        found_[index].push_back(std::move(part));
    }

    std::vector<UndoEntry>& undo_entries_;
    std::vector<std::size_t> by_id_;
    std::uint64_t widest_ = 0;
    std::vector<std::vector<Batch>> found_;
};

/// The page's messages that can be taken, in order and with their former headers, by source lane.
std::map<std::string, std::vector<Batch>> track_down(Transaction& tx, UndoPage& page) {
    Tracker tracker{page.undo_entries};
    std::vector<storage::Cursor> cursors;
    for (const Mark& landing : page.landings) {
        require_shared_input(tx.manager(), landing.queue);
        cursors.push_back(landing.cursor());
    }
    Scan scan{std::move(cursors), {}, Scan::Purpose::take};
    scan.finish(tx, [&](const Batch& batch) { tracker.look_through(batch); });
    std::map<std::string, std::vector<Batch>> by_lane;
    for (std::size_t index = 0; index < page.undo_entries.size(); ++index)
        for (Batch& batch : tracker.found()[index]) {
            const Origin& origin = page.origins.at(page.undo_entries[index].origin);
            restore_origin(batch.descriptor, origin);
            by_lane[origin.lane_tag].push_back(std::move(batch));
        }
    return by_lane;
}

}  // namespace

void UndoLogWriter::expect_at(Transaction& tx, const Address& entry) {
    if (!entries_.insert(entry).second) return;
    const Route route = resolve(tx, entry);
    if (route.failure) return;
    note_floors(tx, route.queue().name);
    // The manager's own instance of a cluster queue may get a share.
    if (route.spreads()) note_floors(tx, route.workload->name());
}

void UndoLogWriter::note_floors(Transaction& tx, const std::string& queue) {
    const auto [floors, added] = floors_.try_emplace(queue);
    if (!added) return;
    for (const Lane& lane : free_lanes(tx, queue)) floors->second[lane.tag] = tx.store().state(lane).horizon;
}

void UndoLogWriter::add(const Batch& batch, const Address& destination) {
    add(batch, origin_of(batch, destination));
}

void UndoLogWriter::add_retried(const Batch& batch, const Address& destination) {
    const Descriptor& former = batch.descriptor;
    if (!former.dead_letter || former.earlier_failures.size() >= max_earlier_failures)
        return add(batch, destination);
    add(batch, Origin{batch.lane().tag,
                      destination,
                      {},
                      former.transmission,
                      {},
                      former.recovery,
                      former.backout_count,
                      former.expires,
                      former.publication.sources,
                      true});
}

void UndoLogWriter::add(const Batch& batch, Origin origin) {
    count_ += batch.size();
    const bool same_origin = !page_.origins.empty() && page_.origins.back() == origin;
    const bool same_priority =
        std::exchange(priority_, batch.descriptor.priority) == batch.descriptor.priority;
    if (same_origin && same_priority && extend(page_.undo_entries.back(), batch)) return;
    if (!same_origin) page_.origins.push_back(std::move(origin));
    page_.undo_entries.push_back(
        {batch.id(0), batch.slots(), static_cast<std::uint32_t>(page_.origins.size() - 1)});
}

std::uint64_t UndoLogWriter::close(Transaction& tx, JobRecord& job) {
    for (auto& [queue, floors] : floors_)
        for (const Lane& lane : free_lanes(tx, queue))
            if (const std::int64_t horizon = tx.store().state(lane).horizon; horizon > floors[lane.tag])
                page_.landings.push_back({queue, lane.tag, floors[lane.tag], horizon});
    if (count_ > 0) tx.save(undo_page_name(job.number, job.undo_pages++), page_);
    return std::exchange(*this, {}).count_;
}

UndoPage load_undo_page(Transaction& tx, JobNumber job, std::uint64_t index) {
    return tx.find<UndoPage>(undo_page_name(job, index)).value_or(UndoPage{});
}

void visit_undo_entries(Manager& manager, const JobRecord& job,
                        const std::function<void(const UndoEntry&, const Origin&)>& visit) {
    for (std::uint64_t index = 0; index < job.undo_pages; ++index) {
        Snapshot tx{manager};
        const UndoPage page = load_undo_page(tx, job.number, index);
        tx.commit();
        for (const UndoEntry& undo_entry : page.undo_entries)
            visit(undo_entry, page.origins.at(undo_entry.origin));
    }
}

void erase_undo_log(Transaction& tx, const JobRecord& job) {
    for (std::uint64_t index = 0; index < job.undo_pages; ++index)
        tx.erase<UndoPage>(undo_page_name(job.number, index));
}

std::uint64_t bring_back(Transaction& tx, const JobRecord& job, std::uint64_t index, MessageList& returned) {
    UndoPage page = load_undo_page(tx, job.number, index);
    std::uint64_t count = 0;
    for (const auto& [tag, batches] : track_down(tx, page)) {
        const Lane source{job.source, Lane::Kind::ready, tag};
        if (!job.copy) tx.store().prepend(source, batches);
        if (!job.copy) add_to_agenda(tx, source.queue);
        if (!job.copy && batches.front().descriptor.transmission) tx.note_outgoing();
        for (const Batch& batch : batches) {
            tx.store().remove(batch);
            returned.add(batch);
            count += batch.size();
        }
    }
    if (count == 0) return 0;
    std::erase_if(page.undo_entries, [](const UndoEntry& undo_entry) { return undo_entry.slots.empty(); });
    if (page.undo_entries.empty()) page = {};
    tx.save(undo_page_name(job.number, index), page);
    return count;
}

}  // namespace qm

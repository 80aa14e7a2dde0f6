#include "libqm/delivery/repeats.h"

#include <fmt/format.h>

#include <algorithm>

namespace qm {
namespace {

constexpr std::size_t max_chains = 64;
constexpr std::size_t max_ranges = 4096;

std::uint64_t offset_in_origin(const Batch& batch, storage::Slot slot) {
    return batch.id(slot).counter() + batch.descriptor.publication.origin.front().offset_from_id;
}

}  // namespace

bool Repeats::Chain::has(std::uint64_t offset, Time logged) const {
    const auto range = std::ranges::upper_bound(ranges, offset, {}, &Range::end);
    return range != ranges.end() && range->first <= offset && range->spans(logged);
}

bool Repeats::Chain::contradicts(const Range& run) const {
    for (auto range = std::ranges::upper_bound(ranges, run.first, {}, &Range::end);
         range != ranges.end() && range->first < run.end; ++range)
        if (!range->spans(run.latest)) return true;
    return false;
}

void Repeats::Chain::add(Range range) {
    const auto from = std::ranges::lower_bound(ranges, range.first, {}, &Range::end);
    auto to = from;
    for (; to != ranges.end() && to->first <= range.end; ++to)
        range = {std::min(range.first, to->first), std::max(range.end, to->end),
                 std::min(range.earliest, to->earliest), std::max(range.latest, to->latest)};
    ranges.insert(ranges.erase(from, to), range);
    if (ranges.size() > max_ranges) ranges.erase(ranges.begin());
}

Repeats::Brought& Repeats::brought(const Publication& publication) {
    const Publication::Origin& origin = publication.origin.front();
    // Tasks keep the levels beneath their topics, so one record serves all the strings that they cover.
    std::string_view topic = publication.topic;
    const bool keeps_levels = topic.ends_with(origin.beneath);
    if (keeps_levels) topic.remove_suffix(origin.beneath.size());
    const auto [record, added] = records_.try_emplace(
        fmt::format("{}\n{}\n{}\n{:d}", origin.manager, origin.topic, topic, keeps_levels));
    if (added) record->second = tx_.find<Brought>(record->first).value_or(Brought{});
    return record->second;
}

storage::Bitmap Repeats::among(const Batch& batch) {
    const Publication& publication = batch.descriptor.publication;
    if (publication.origin.empty()) return {};
    const Publication::Origin& origin = publication.origin.front();
    storage::Bitmap repeats;
    const auto brought_by = [&](const Chain& chain) {
        storage::Bitmap slots;
        for (const storage::Slot slot : batch.slots())
            if (chain.has(offset_in_origin(batch, slot), origin.logged)) slots.add(slot);
        return slots;
    };
    const Chain* own = nullptr;
    for (const Chain& chain : brought(publication).chains) {
        if (chain.epoch != origin.epoch) continue;
        if (chain.fingerprint == origin.chain) {
            own = &chain;
            continue;
        }
        for (const storage::Slot slot : brought_by(chain)) repeats.add(slot);
    }
    if (own != nullptr && !repeats.empty()) repeats -= brought_by(*own);
    return repeats;
}

void Repeats::note(const Batch& batch) {
    const Publication& publication = batch.descriptor.publication;
    if (publication.origin.empty() || batch.empty()) return;
    const Publication::Origin& origin = publication.origin.front();
    std::vector<Range> runs;
    const storage::Bitmap& slots = batch.slots();
    for (storage::Slot first = slots.find(0), end = 0; first != storage::Bitmap::none;
         first = slots.find(end)) {
        for (end = first; slots.has(end);) ++end;
        const std::uint64_t offset = offset_in_origin(batch, first);
        runs.push_back({offset, offset + (end - first), origin.logged, origin.logged});
    }

    std::vector<Chain>& chains = brought(publication).chains;
    const auto is_of_epoch = [&](const Chain& chain) { return chain.epoch == origin.epoch; };
    const auto is_outdated = [&](const Chain& chain) {
        return is_of_epoch(chain) &&
               std::ranges::any_of(runs, [&](const Range& run) { return chain.contradicts(run); });
    };
    if (std::ranges::any_of(chains, is_outdated)) std::erase_if(chains, is_of_epoch);

    const auto own = std::ranges::find_if(
        chains, [&](const Chain& chain) { return is_of_epoch(chain) && chain.fingerprint == origin.chain; });
    if (own == chains.end()) {
        chains.push_back({origin.epoch, origin.chain});
    } else {
        std::rotate(own, own + 1, chains.end());
    }
    if (chains.size() > max_chains) chains.erase(chains.begin());
    for (const Range& run : runs) chains.back().add(run);
}

void Repeats::save() {
    for (const auto& [name, record] : records_) tx_.save(name, record);
}

}  // namespace qm

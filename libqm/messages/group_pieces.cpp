#include "libqm/messages/group_pieces.h"

#include <algorithm>
#include <iterator>

#include "libqm/queues/batches.h"
#include "libqm/queues/group_scan.h"

namespace qm {

GroupPieces::GroupPieces(Chunk groups) {
    std::ranges::move(groups.batches(), std::back_inserter(waiting_));
}

Chunk GroupPieces::offer(std::uint64_t most) const {
    Chunk piece;
    for (auto batch = waiting_.begin(); batch != waiting_.end() && most > 0; ++batch)
        most -= piece.batches().emplace_back(batch->first(most)).size();
    return piece;
}

Chunk GroupPieces::accept(std::size_t count) {
    Chunk whole;
    while (count > 0) {
        const Batch& taken = unfinished_.emplace_back(waiting_.front().split_off(count));
        count -= taken.size();
        if (waiting_.front().empty()) waiting_.pop_front();
        if (!ends_group(taken.descriptor)) continue;
        std::ranges::move(unfinished_, std::back_inserter(whole.batches()));
        unfinished_.clear();
    }
    return whole;
}

}  // namespace qm

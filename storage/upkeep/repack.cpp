#include "storage/upkeep/repack.h"

#include <algorithm>
#include <span>
#include <vector>

#include "storage/commit/hold.h"
#include "storage/sql/block_table.h"
#include "storage/upkeep/block_uses.h"

namespace qm::storage {
namespace {

constexpr std::int64_t least_waste = 2 << 20;
constexpr std::size_t blocks_in_step = 64;

/// What blocks hold beyond four times their live bodies.
std::int64_t waste_of(const Counters& counters) {
    return std::max<std::int64_t>(counters.stored_bytes - 4 * counters.live_bytes, 0);
}

/// So that no other command starts on the same work, nor repeats what cannot be done.
void tolerate_present_waste(Store& store) {
    Hold hold{store, Access::write};
    hold.counters().tolerated_waste = waste_of(hold.counters());
    hold.commit(Reserve::usable);
}

/// A body that has no message in the snapshot never gets one again.
std::vector<BlockUse> find_sparse_blocks(Store& store) {
    const Hold hold{store, Access::read};
    std::vector<BlockUse> sparse;
    BlockUses uses{hold.database()};
    if (!uses.add_all()) return {};
    uses.for_each([&](const BlockUse& use) {
        if (2 * use.weight < hold.database().number("SELECT length(data) FROM block WHERE id=?", use.block))
            sparse.push_back(use);
    });
    return sparse;
}

void repack_some(Store& store, std::span<const BlockUse> uses) {
    Hold hold{store, Access::write};
    for (const BlockUse& use : uses) {
        Block block;
        // One that has gone meanwhile reads as damaged too.
        if (damage_in([&] { block = with_only(read_block(hold.database(), use.block), use.bodies); }))
            continue;
        hold.counters().stored_bytes += std::ssize(block.data) - erase_block(hold.database(), use.block);
        write_block(hold.database(), use.block, block);
    }
    hold.counters().tolerated_waste = waste_of(hold.counters());
    hold.commit(Reserve::usable);
}

}  // namespace

bool is_wasteful(const Counters& counters) {
    return waste_of(counters) > counters.tolerated_waste + least_waste;
}

void note_less_waste(Counters& counters) {
    counters.tolerated_waste = std::min(counters.tolerated_waste, waste_of(counters));
}

void repack(Store& store) {
    try {
        tolerate_present_waste(store);
        const std::vector<BlockUse> sparse = find_sparse_blocks(store);
        for (std::size_t done = 0; done < sparse.size(); done += blocks_in_step)
            repack_some(store,
                        std::span{sparse}.subspan(done, std::min(blocks_in_step, sparse.size() - done)));
    } catch (const Failure&) {
        return;
    }
}

}  // namespace qm::storage

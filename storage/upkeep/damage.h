#pragma once

#include <map>
#include <string>
#include <vector>

#include "storage/failure.h"
#include "storage/model/batch.h"

// For naming what damage has cost.
namespace qm::storage {

/// What is wrong with each.
using DamagedBlocks = std::map<BlockId, std::string>;

/// Consecutive ids.
struct IdRange {
    MessageId first;
    std::uint64_t count = 0;

    [[nodiscard]] MessageId last() const { return first + (count - 1); }
};

class IdRanges {
public:
    IdRanges() = default;
    explicit IdRanges(const std::vector<Slice>& slices);

    void add(const Slice& slice);
    [[nodiscard]] const std::vector<IdRange>& ranges() const { return ranges_; }
    [[nodiscard]] std::uint64_t count() const;
    /// "2 messages (ids A to B)", or "some messages" if there is no range.
    [[nodiscard]] std::string text() const;

private:
    std::vector<IdRange> ranges_;
};

}  // namespace qm::storage

#pragma once

#include "libqm/mqsc/result.h"

namespace qm::mqsc {

/// A dry run is one transaction, and the store is never locked while input or output may wait. So the whole
/// script is held in memory, and then all its answers. Each of the two is weighed on one of these.
class DryRunScale {
public:
    static constexpr std::size_t max_bytes = 128 << 20;

    /// These throw Error once the sum is past the limit.
    void add(const Statement& statement);
    /// Its statement is left out.
    void add(const Result& result);

private:
    void add(std::size_t bytes, std::string_view what);

    std::size_t bytes_ = 0;
};

}  // namespace qm::mqsc

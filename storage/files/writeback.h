#pragma once

#include <cstddef>

namespace qm::storage {

/// Sets the disk to work on a file while the rest of a large change is being written, so that the sync at its
/// end has little left to do. It is only a hint, and leaves failures to that sync.
class Writeback {
public:
    /// Counts bytes that have been written, and says when enough have gathered.
    bool is_due(std::size_t written);
    static void start(int descriptor);

private:
    std::size_t unstarted_ = 0;
};

}  // namespace qm::storage

#include "storage/files/writeback.h"

#include <fcntl.h>

namespace qm::storage {

bool Writeback::is_due(std::size_t written) {
    constexpr std::size_t stride = 512 << 10;
    if ((unstarted_ += written) < stride) return false;
    unstarted_ = 0;
    return true;
}

void Writeback::start(int descriptor) {
    ::sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

}  // namespace qm::storage

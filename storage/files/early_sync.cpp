#include "storage/files/early_sync.h"

#include <aio.h>
#include <fcntl.h>

#include <cerrno>

#include "storage/files/database_file.h"

namespace qm::storage {

EarlySync::EarlySync(const char* path) : path_(path) {}

EarlySync::~EarlySync() {
    finish();
}

void EarlySync::finish() {
    writeback_ = {};
    const aiocb* const request = sync_.get();
    while (request != nullptr && ::aio_error(request) == EINPROGRESS) ::aio_suspend(&request, 1, nullptr);
}

void EarlySync::note_written(std::size_t bytes) {
    if (!writeback_.is_due(bytes)) return;
    if (!file_ && !(file_ = open_beside_sqlite(path_))) return;
    Writeback::start(file_->descriptor());
    // That only fills the disk's cache, and emptying the cache takes as long again.
    if (sync_ && ::aio_error(sync_.get()) == EINPROGRESS) return;
    sync_ = std::make_unique<aiocb>();
    sync_->aio_fildes = file_->descriptor();
    sync_->aio_sigevent.sigev_notify = SIGEV_NONE;
    if (::aio_fsync(O_DSYNC, sync_.get()) != 0) sync_.reset();
}

}  // namespace qm::storage

#pragma once

#include <cstddef>
#include <memory>

#include "storage/files/file.h"
#include "storage/files/writeback.h"

struct aiocb;

namespace qm::storage {

/// Syncs one of SQLite's files on another thread while the rest of a large change is being written, so that
/// the sync at its end has little left to do. It is only a hint: it uses a descriptor that is not SQLite's,
/// and leaves failures to that sync.
class EarlySync {
public:
    /// `path` must outlive it.
    explicit EarlySync(const char* path);
    EarlySync(const EarlySync&) = delete;
    EarlySync& operator=(const EarlySync&) = delete;
    ~EarlySync();

    void note_written(std::size_t bytes);
    /// Call it after each real sync. One of its own that ran on could be told of a later write's failure, in
    /// place of the sync that is to report that.
    void finish();

private:
    const char* path_;
    std::shared_ptr<const File> file_;
    Writeback writeback_;
    /// The last sync that was started.
    std::unique_ptr<aiocb> sync_;
};

}  // namespace qm::storage

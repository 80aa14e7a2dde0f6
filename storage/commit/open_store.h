#pragma once

#include <memory>
#include <optional>

#include "storage/commit/log.h"

namespace qm::storage {

/// A store's database and log, while one connection has them open.
struct OpenStore {
    /// Finishes any swap, and migrates a store of format 1 if it can. Throws Failure.
    static std::unique_ptr<OpenStore> open(const LockFile& locks, std::optional<Failure>& unmigrated);

    OpenStore(const Path& path, Database::Mode mode, const LockFile& locks);

    Generation generation;
    Database database;
    /// One of these is set: the log, or why the store can only be read.
    std::optional<Log> log;
    std::optional<Failure> read_only;
};

}  // namespace qm::storage

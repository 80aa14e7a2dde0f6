#include "storage/files/unsynced.h"

#include <cerrno>
#include <cstdio>

#include "storage/failure.h"

namespace qm::storage {

void move_unsynced(const Path& source, const Path& target) {
    if (::rename(source.c_str(), target.c_str()) != 0 && errno != ENOENT)
        throw Failure::from_errno(errno, "create", target);
}

}  // namespace qm::storage

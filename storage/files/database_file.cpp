#include "storage/files/database_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <mutex>

#include "storage/failure.h"

namespace qm::storage {
namespace {

struct SharedFiles {
    struct Use {
        File file;
        int users = 0;
    };
    std::mutex mutex;
    std::map<std::pair<dev_t, ino_t>, Use> by_inode;
};

}  // namespace

std::shared_ptr<const File> open_beside_sqlite(const Path& path) {
    // Never destroyed, as a static object may hold a store.
    static SharedFiles& shared = *new SharedFiles;
    const std::scoped_lock lock{shared.mutex};
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) {
        if (errno == ENOENT) return nullptr;
        throw Failure::from_errno(errno, "open", path);
    }
    auto use = shared.by_inode.find({status.st_dev, status.st_ino});
    if (use == shared.by_inode.end()) {
        const bool writable = ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
        const int descriptor = ::open(path.c_str(), (writable ? O_RDWR : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
        if (descriptor < 0) throw Failure::from_errno(errno, "open", path);
        use =
            shared.by_inode.try_emplace({status.st_dev, status.st_ino}, SharedFiles::Use{{descriptor, path}})
                .first;
    }
    ++use->second.users;
    return {&use->second.file, [use](const File* /*file*/) {
                const std::scoped_lock closing{shared.mutex};
                if (--use->second.users == 0) shared.by_inode.erase(use);
            }};
}

}  // namespace qm::storage

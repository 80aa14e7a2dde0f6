#include "storage/sql/fork.h"

#include <sqlite3.h>
#include <sys/stat.h>

namespace qm::storage {
namespace {

dev_t fork_generation = 0;

/// SQLite knows a file by its device and inode. Linux leaves the top bits of a device's number unused.
int in_this_generation(int result, struct stat* status) {
    if (result == 0) status->st_dev ^= fork_generation << 48;
    return result;
}

int stat_in_child(const char* path, struct stat* status) {
    return in_this_generation(::stat(path, status), status);
}

int fstat_in_child(int descriptor, struct stat* status) {
    return in_this_generation(::fstat(descriptor, status), status);
}

}  // namespace

void forget_parents_databases() {
    ++fork_generation;
    sqlite3_vfs* vfs = sqlite3_vfs_find("unix");
    vfs->xSetSystemCall(vfs, "stat", reinterpret_cast<sqlite3_syscall_ptr>(stat_in_child));
    vfs->xSetSystemCall(vfs, "fstat", reinterpret_cast<sqlite3_syscall_ptr>(fstat_in_child));
}

}  // namespace qm::storage

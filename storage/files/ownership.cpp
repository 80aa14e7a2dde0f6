#include "storage/files/ownership.h"

#include <sys/stat.h>
#include <unistd.h>

namespace qm::storage {

bool is_root_or_owner_of(const Path& folder) {
    const uid_t user = ::geteuid();
    struct stat status {};
    return user == 0 || (::stat(folder.c_str(), &status) == 0 && status.st_uid == user);
}

}  // namespace qm::storage

#include "storage/files/folder.h"

#include <dirent.h>

#include <cerrno>
#include <cstdio>
#include <memory>

#include "storage/failure.h"

namespace qm::storage {

void visit_folder(const Path& path, const std::function<bool(std::string_view)>& visit) {
    const std::unique_ptr<DIR, int (*)(DIR*)> folder{::opendir(path.c_str()), ::closedir};
    if (!folder && errno == ENOENT) return;
    if (!folder) throw Failure::from_errno(errno, "list", path);
    for (errno = 0; const dirent* entry = ::readdir(folder.get()); errno = 0)
        if (!visit(entry->d_name)) return;
    if (errno != 0) throw Failure::from_errno(errno, "list", path);
}

bool is_empty_folder(const Path& path) {
    bool empty = true;
    visit_folder(path, [&](std::string_view name) { return empty = name.starts_with('.'); });
    return empty;
}

void move_unsynced(const Path& source, const Path& target) {
    if (::rename(source.c_str(), target.c_str()) != 0 && errno != ENOENT)
        throw Failure::from_errno(errno, "create", target);
}

}  // namespace qm::storage

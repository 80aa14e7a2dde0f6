#include "storage/files/ownership.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "storage/failure.h"

namespace qm::storage {
namespace {

constexpr mode_t permission_bits = 07777;
constexpr auto same_owner = static_cast<uid_t>(-1);

struct stat examine_folder(const Path& folder) {
    struct stat status {};
    if (::stat(folder.c_str(), &status) != 0) throw Failure::from_errno(errno, "examine", folder);
    return status;
}

void set_ownership(const File& file, uid_t owner, GroupId group, mode_t mode) {
    if (::fchown(file.descriptor(), owner, group) != 0 ||
        ::fchmod(file.descriptor(), mode & permission_bits) != 0)
        throw Failure::from_errno(errno, "set the group and permissions of", file.path());
    file.sync();
}

}  // namespace

bool is_root_or_owner_of(const Path& folder, std::uint32_t user) {
    struct stat status {};
    return user == 0 || (::stat(folder.c_str(), &status) == 0 && status.st_uid == user);
}

bool is_closed_to_user(const Path& folder) {
    return ::faccessat(AT_FDCWD, folder.c_str(), X_OK, AT_EACCESS) != 0 && errno == EACCES;
}

bool is_open_to_group(const Path& folder, GroupId group) {
    const struct stat status = examine_folder(folder);
    return (status.st_mode & (status.st_gid == group ? S_IXGRP : S_IXOTH)) != 0;
}

std::optional<GroupId> sharing_group(const Path& folder) {
    const struct stat status = examine_folder(folder);
    constexpr mode_t shared = S_ISGID | S_IWGRP;
    return (status.st_mode & shared) == shared ? std::optional{status.st_gid} : std::nullopt;
}

void share(const Path& path, GroupId group, GroupAccess access) {
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0 || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))) return;
    mode_t mode = (status.st_mode & ~static_cast<mode_t>(S_IRWXG)) | S_IRGRP;
    if (access == GroupAccess::read_write) mode |= S_IWGRP;
    if (S_ISDIR(status.st_mode)) mode |= S_IXGRP | S_ISGID;
    if (status.st_gid == group && status.st_mode == mode) return;
    if (const auto file = File::open(path, File::Access::read)) set_ownership(*file, same_owner, group, mode);
}

void share_tree(const Path& folder, GroupId group, GroupAccess access) {
    // The folder is opened to the group last, so that no member can change it during the walk.
    for (const auto& entry : std::filesystem::directory_iterator{folder})
        entry.is_directory() && !entry.is_symlink() ? share_tree(entry.path(), group, access)
                                                    : share(entry.path(), group, access);
    share(folder, group, access);
}

void copy_ownership(const Path& model, const Path& folder) {
    const struct stat status = examine_folder(model);
    const auto file = File::open(folder, File::Access::read);
    if (!file) throw Failure::from_errno(ENOENT, "open", folder);
    set_ownership(*file, status.st_uid, status.st_gid, status.st_mode);
}

}  // namespace qm::storage

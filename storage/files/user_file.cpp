#include "storage/files/user_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "storage/failure.h"

namespace qm::storage {

std::optional<UserFile> UserFile::open(const Path& path, IfPresent if_present, Readers readers) {
    int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NOCTTY;
    if (if_present == IfPresent::give_up) flags |= O_EXCL;
    if (if_present == IfPresent::overwrite) flags |= O_TRUNC;
    if (if_present == IfPresent::append) flags |= O_APPEND;
    const int descriptor = ::open(path.c_str(), flags, readers == Readers::owner ? 0600 : 0666);
    if (descriptor >= 0) return UserFile{File{descriptor, path}};
    if (errno == EEXIST) return std::nullopt;
    throw Failure::from_errno(errno, "create", path);
}

void UserFile::write(std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t written = ::write(file_.descriptor(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) throw Failure::from_errno(errno, "write", path());
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void UserFile::cut_back(std::uint64_t size) const {
    std::ignore = ::ftruncate(file_.descriptor(), static_cast<off_t>(size));
}

void UserFile::sync() const {
    if (is_regular()) file_.sync();
}

void UserFile::sync_name() const {
    if (const auto holder = folder()) sync_folder(*holder);
}

std::optional<Path> UserFile::folder() const {
    if (!is_regular()) return std::nullopt;
    return std::filesystem::canonical(path()).parent_path();
}

bool UserFile::rename_to_new(const Path& target) const {
    int result = ::renameat2(AT_FDCWD, path().c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE);
    // NFS has no such rename, but a link there is just as exclusive.
    if (result < 0 && (errno == EINVAL || errno == ENOSYS)) {
        result = ::link(path().c_str(), target.c_str());
        if (result == 0) remove_file(path());
    }
    if (result < 0 && errno != EEXIST) throw Failure::from_errno(errno, "create", target);
    return result == 0;
}

bool UserFile::is_regular() const {
    struct stat status {};
    if (::fstat(file_.descriptor(), &status) != 0) throw Failure::from_errno(errno, "examine", path());
    return S_ISREG(status.st_mode);
}

}  // namespace qm::storage

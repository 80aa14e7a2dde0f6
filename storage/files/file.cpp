#include "storage/files/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <memory>

#include "storage/failure.h"
#include "storage/files/folder.h"
#include "storage/system.h"

namespace qm::storage {
namespace {

constexpr int always = O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
constexpr std::string_view draft_prefix = ".draft-";

void check_call(long result, std::string_view action, const Path& path) {
    if (result < 0) throw Failure::from_errno(errno, action, path);
}

Path folder_of(const Path& path) {
    return path.has_parent_path() ? path.parent_path() : Path{"."};
}

File open_folder(const Path& path) {
    const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    check_call(descriptor, "open", path);
    return {descriptor, path};
}

/// Gives a new file its folder's owner and group, and those of its folder's permissions that are in `mask`.
void inherit(const File& file, mode_t mask, mode_t at_least) {
    struct stat folder {};
    check_call(::stat(folder_of(file.path()).c_str(), &folder), "examine", folder_of(file.path()));
    // Only root may give a file away, and only a member may hand it to a group. Others keep what they made.
    const uid_t owner = ::geteuid() == 0 ? folder.st_uid : static_cast<uid_t>(-1);
    if (::fchown(file.descriptor(), owner, folder.st_gid) != 0) mask &= ~static_cast<mode_t>(S_IRWXG);
    // File systems such as FAT refuse modes. The file was created private, so that is safe to ignore.
    ::fchmod(file.descriptor(), (folder.st_mode & mask) | at_least);
}

/// Nothing if the file exists.
std::optional<File> create_file(const Path& path) {
    const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | always, 0600);
    if (descriptor < 0 && errno == EEXIST) return std::nullopt;
    check_call(descriptor, "create", path);
    File file{descriptor, path};
    inherit(file, 0666, 0600);
    return file;
}

Path new_draft_path(const Path& workshop) {
    std::array<std::uint8_t, 12> token{};
    system().randomize(token);
    return workshop / fmt::format("{}{:02x}", draft_prefix, fmt::join(token, ""));
}

std::vector<std::string> all_names(const Path& path) {
    std::vector<std::string> names;
    visit_folder(path, [&](std::string_view name) {
        names.emplace_back(name);
        return true;
    });
    return names;
}

}  // namespace

File& File::operator=(File&& other) noexcept {
    File old{std::exchange(descriptor_, std::exchange(other.descriptor_, -1)), {}};
    path_ = std::move(other.path_);
    return *this;
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

std::optional<File> File::open(const Path& path, Access access) {
    const int descriptor = ::open(path.c_str(), (access == Access::read ? O_RDONLY : O_RDWR) | always);
    if (descriptor < 0 && errno == ENOENT) return std::nullopt;
    check_call(descriptor, "open", path);
    return File{descriptor, path};
}

File File::open_or_create(const Path& path) {
    for (;;) {
        if (auto file = open(path, Access::read_write)) return std::move(*file);
        if (auto file = create_file(path)) return std::move(*file);
    }
}

std::uint64_t File::size() const {
    // Once a file's times have been asked for, Linux gives its next write a new one, and a sync may then have
    // the inode to write as well.
    struct statx status {};
    check_call(::statx(descriptor_, "", AT_EMPTY_PATH, STATX_SIZE, &status), "examine", path_);
    return status.stx_size;
}

std::size_t File::read_at(std::uint64_t offset, std::span<char> buffer) const {
    std::size_t done = 0;
    while (done < buffer.size()) {
        const ssize_t got =
            ::pread(descriptor_, &buffer[done], buffer.size() - done, static_cast<off_t>(offset + done));
        if (got == 0) break;
        if (got < 0 && errno == EINTR) continue;
        check_call(got, "read", path_);
        done += static_cast<std::size_t>(got);
    }
    return done;
}

void File::write_at(std::uint64_t offset, std::string_view bytes) const {
    while (!bytes.empty()) {
        const ssize_t put = ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (put < 0 && errno == EINTR) continue;
        check_call(put, "write", path_);
        bytes.remove_prefix(static_cast<std::size_t>(put));
        offset += static_cast<std::uint64_t>(put);
    }
}

void File::reserve(std::uint64_t end, std::uint64_t start) const {
    if (const int error =
            ::posix_fallocate(descriptor_, static_cast<off_t>(start), static_cast<off_t>(end - start)))
        throw Failure::from_errno(error, "reserve space for", path_);
}

void File::sync() const {
    check_call(::fsync(descriptor_), "sync", path_);
}

void File::sync_data() const {
    check_call(::fdatasync(descriptor_), "sync", path_);
}

Draft::Draft(const Path& workshop) : file_(File::open_or_create(new_draft_path(workshop))) {}

Draft::~Draft() {
    if (!published_) ::unlink(file_.path().c_str());
}

void Draft::write(std::string_view bytes) {
    file_.write_at(size_, bytes);
    size_ += bytes.size();
}

void Draft::publish(const Path& target) {
    file_.sync();
    if (!move_durably(file_.path(), target)) throw Failure::from_errno(errno, "create", target);
    published_ = true;
}

void Draft::publish_unsynced(const Path& target) {
    check_call(::rename(file_.path().c_str(), target.c_str()), "create", target);
    published_ = true;
}

DraftFolder::DraftFolder(const Path& workshop) : path_(new_draft_path(workshop)) {
    remove_drafts(workshop);
    make_folder(path_, Permissions::owner_only);
}

DraftFolder::~DraftFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

bool DraftFolder::publish(const Path& target) const {
    sync_folder(path_);
    return move_durably(path_, target);
}

std::optional<FileStatus> file_status(const Path& path) {
    struct stat status {};
    const int result = ::lstat(path.c_str(), &status);
    if (result < 0 && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
    check_call(result, "examine", path);
    const Duration modified =
        std::chrono::seconds{status.st_mtim.tv_sec} + Duration{status.st_mtim.tv_nsec / 1000};
    return FileStatus{static_cast<std::uint64_t>(status.st_size), Time{modified}, S_ISREG(status.st_mode)};
}

std::optional<std::string> read_file(const Path& path) {
    const auto file = File::open(path, File::Access::read);
    if (!file) return std::nullopt;
    std::string content(file->size(), '\0');
    content.resize(file->read_at(0, content));
    return content;
}

void write_file(const Path& path, std::string_view content) {
    Draft draft{folder_of(path)};
    draft.write(content);
    draft.publish(path);
}

void copy_content(const File& source, const Path& target) {
    const File copy = File::open_or_create(target);
    std::string piece(1 << 20, '\0');
    for (std::uint64_t done = 0; done < source.size(); done += piece.size())
        copy.write_at(done, {piece.data(), source.read_at(done, piece)});
}

bool remove_file(const Path& path) {
    const int result = ::unlink(path.c_str());
    if (result < 0 && errno == ENOENT) return false;
    check_call(result, "remove", path);
    return true;
}

void remove_tree(const Path& path) {
    std::error_code error;
    std::filesystem::remove_all(path, error);
    if (error) throw Failure::from_errno(error.value(), "remove", path);
}

bool move_durably(const Path& source, const Path& target) {
    const int result = ::rename(source.c_str(), target.c_str());
    if (result < 0 && (errno == ENOENT || errno == ENOTEMPTY || errno == EEXIST)) return false;
    check_call(result, "create", target);
    sync_folder(folder_of(target));
    return true;
}

void make_folder(const Path& path, Permissions permissions) {
    if (!path.has_filename() && path.has_relative_path()) return make_folder(path.parent_path(), permissions);
    if (file_status(path)) return;
    make_folder(folder_of(path), permissions);
    // Whoever made the parent may have died before syncing its name. One that is closed to us is not of our
    // making.
    if (const Path above = folder_of(path) / ".."; ::access(above.c_str(), W_OK | R_OK) == 0)
        sync_folder(above);
    const int result = ::mkdir(path.c_str(), 0700);
    if (result < 0 && errno == EEXIST) return;
    check_call(result, "create", path);
    ::chmod(path.c_str(), 0700);  // A umask may have taken away even the owner's right to open it.
    inherit(open_folder(path), permissions == Permissions::as_parent ? 02777 : 0, 0700);
    sync_folder(folder_of(path));
}

std::vector<std::string> list_folder(const Path& path) {
    std::vector<std::string> names = all_names(path);
    std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
    return names;
}

void remove_drafts(const Path& workshop) {
    const Time abandoned = system().now() - std::chrono::hours{24};
    for (const std::string& name : all_names(workshop)) {
        if (!name.starts_with(draft_prefix)) continue;
        const auto status = file_status(workshop / name);
        if (status && status->modified < abandoned) remove_tree(workshop / name);
    }
}

void sync_folder(const Path& path) {
    const File folder = open_folder(path);
    const int result = ::fsync(folder.descriptor());
    if (result < 0 && (errno == EINVAL || errno == ENOTSUP || errno == ENOSYS))
        throw Failure{Failure::Kind::io,
                      fmt::format("the file system of {} cannot sync a folder, so a power cut could lose new "
                                  "files there: use a local one, such as ext4 or XFS",
                                  path.native())};
    check_call(result, "sync", path);
}

}  // namespace qm::storage

#include "tests/faults/recorder.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

namespace qm::faults {
namespace {

namespace fs = std::filesystem;

Recorder* recording = nullptr;

fs::path new_recorded_folder() {
    // Memory is quickest, and nothing here needs a real sync.
    const fs::path parent = ::access("/dev/shm", W_OK) == 0 ? "/dev/shm" : fs::temp_directory_path();
    std::string path = fs::canonical(parent) / "qmkit-faults-XXXXXX";
    if (::mkdtemp(path.data()) == nullptr) throw std::system_error{errno, std::generic_category(), path};
    return path;
}

}  // namespace

Recorder::Recorder() : folder_(new_recorded_folder()) {
    struct stat status {};
    ::stat(folder_.c_str(), &status);
    device_ = status.st_dev;
    install({});
}

Recorder::~Recorder() {
    recording = nullptr;
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
}

void Recorder::install(Disk disk) {
    recording = nullptr;
    fs::remove_all(folder_);
    ++restarts_;
    disk_ = std::move(disk);
    nodes_ = disk_.write_out(folder_);
    recording = this;
}

void Recorder::cut_power(Cut cut, Random& random) {
    disk_.lose_power(cut, random);
    install(std::move(disk_));
}

void Recorder::arm(Fault fault) {
    fault_ = fault;
}

std::vector<Call> Recorder::disarm() {
    fault_.reset();
    hold_other_threads(false);
    return std::exchange(calls_, {});
}

bool Recorder::has_killed() const {
    return fault_ && fault_->is_fatal() && fault_->call < calls_.size();
}

void Recorder::hold_other_threads(bool held) {
    holds_others_ = held;
    holds_others_.notify_all();
}

/// The C library's calls. Those on other files go straight to the kernel.
struct Interception {
    using Node = std::optional<Disk::Node>;

    static Node node_at(int folder, const char* path) {
        if (recording != nullptr && std::this_thread::get_id() != recording->own_thread_)
            recording->holds_others_.wait(true);
        struct stat status {};
        if (recording == nullptr || ::fstatat(folder, path, &status, AT_EMPTY_PATH) != 0) return std::nullopt;
        const auto found = recording->nodes_.find(status.st_ino);
        if (status.st_dev != recording->device_ || found == recording->nodes_.end()) return std::nullopt;
        return found->second;
    }
    static Node node_of(int descriptor) { return node_at(descriptor, ""); }
    static Node parent_of(int folder, const fs::path& path) {
        return node_at(folder, path.has_parent_path() ? path.parent_path().c_str() : ".");
    }
    static std::string name_of(const fs::path& path) { return path.filename(); }
    static Disk& disk() { return recording->disk_; }

    /// Counts the call, and sets errno if it is to fail.
    static bool fails(Call call) {
        const auto& fault = recording->fault_;
        if (!fault) return false;
        const std::size_t number = recording->calls_.size();
        recording->calls_.push_back(call);
        if (fault->is_fatal() ? number < fault->call || !call.changes : number != fault->call) return false;
        errno = fault->kind == Fault::Kind::no_space ? ENOSPC : EIO;
        return true;
    }

    static void note_new(Disk::Node parent, const char* path) {
        struct stat status {};
        ::stat(path, &status);
        const Disk::Node node = recording->nodes_[status.st_ino] = disk().add(S_ISDIR(status.st_mode));
        disk().link(parent, name_of(path), node);
    }

    static long open(const char* path, int flags, mode_t mode) {
        const Node node = node_at(AT_FDCWD, path);
        const Node parent = !node && (flags & O_CREAT) != 0 ? parent_of(AT_FDCWD, path) : Node{};
        const bool empties = node && (flags & O_TRUNC) != 0;
        if ((node || parent) && fails({parent ? "create" : "open", parent || empties})) return -1;
        const long descriptor = ::syscall(SYS_openat, AT_FDCWD, path, flags, mode);
        if (descriptor >= 0 && parent) note_new(*parent, path);
        if (descriptor >= 0 && empties) disk().resize(*node, 0);
        return descriptor;
    }

    static long make_folder(const char* path, mode_t mode) {
        const Node parent = parent_of(AT_FDCWD, path);
        if (parent && fails({"mkdir"})) return -1;
        const long result = ::syscall(SYS_mkdirat, AT_FDCWD, path, mode);
        if (result == 0 && parent) note_new(*parent, path);
        return result;
    }

    static long read_at(int descriptor, void* data, size_t size, off_t offset) {
        if (recording != nullptr && recording->fault_ && node_of(descriptor) && fails({"read", false}))
            return -1;
        return ::syscall(SYS_pread64, descriptor, data, size, offset);
    }

    static long write_at(int descriptor, const void* data, size_t size, off_t offset) {
        const Node file = node_of(descriptor);
        if (file && fails({"write"})) return -1;
        const long written = ::syscall(SYS_pwrite64, descriptor, data, size, offset);
        if (file && written > 0)
            disk().write(*file, offset, {static_cast<const char*>(data), size_t(written)});
        return written;
    }

    static long write(int descriptor, const void* data, size_t size) {
        const Node file = node_of(descriptor);
        if (file && fails({"write"})) return -1;
        const long written = ::syscall(SYS_write, descriptor, data, size);
        if (file && written > 0)
            disk().write(*file, ::lseek(descriptor, 0, SEEK_CUR) - written,
                         {static_cast<const char*>(data), size_t(written)});
        return written;
    }

    static long resize(int descriptor, off_t size) {
        const Node file = node_of(descriptor);
        if (file && fails({"resize"})) return -1;
        const long result = ::syscall(SYS_ftruncate, descriptor, size);
        if (file && result == 0) disk().resize(*file, size);
        return result;
    }

    /// Returns the error, as `posix_fallocate` does. A recorded file only grows: no space is set aside.
    static int reserve(int descriptor, off_t offset, off_t length) {
        struct stat status {};
        if (!node_of(descriptor))
            return ::syscall(SYS_fallocate, descriptor, 0, offset, length) == 0 ? 0 : errno;
        ::fstat(descriptor, &status);
        return resize(descriptor, std::max(status.st_size, offset + length)) == 0 ? 0 : errno;
    }

    static long sync(int descriptor) {
        const Node node = node_of(descriptor);
        if (!node) return ::syscall(SYS_fsync, descriptor);
        if (!fails({"sync"})) return disk().sync(*node), 0;
        const Fault& fault = *recording->fault_;
        if (fault.kind != Fault::Kind::kill && fault.call + 1 == recording->calls_.size())
            disk().fail_sync(*node);
        return -1;
    }

    static long rename(int from, const char* source, int to, const char* target, unsigned flags) {
        const Node node = node_at(from, source);
        if (node && fails({"rename"})) return -1;
        const long result = ::syscall(SYS_renameat2, from, source, to, target, flags);
        if (node && result == 0)
            disk().rename(parent_of(from, source).value(), name_of(source), parent_of(to, target).value(),
                          name_of(target), *node);
        return result;
    }

    static long link(const char* source, const char* target) {
        const Node node = node_at(AT_FDCWD, source);
        if (node && fails({"link"})) return -1;
        const long result = ::syscall(SYS_linkat, AT_FDCWD, source, AT_FDCWD, target, 0);
        if (node && result == 0) disk().link(parent_of(AT_FDCWD, target).value(), name_of(target), *node);
        return result;
    }

    static long remove(int folder, const char* path, int flags) {
        const Node parent = node_at(folder, path) ? parent_of(folder, path) : Node{};
        if (parent && fails({"remove"})) return -1;
        const long result = ::syscall(SYS_unlinkat, folder, path, flags);
        if (parent && result == 0) disk().unlink(*parent, name_of(path));
        return result;
    }
};

// Each has the symbol of a C function and a name of its own, so the C library's headers cannot disagree with
// it.
#define INTERCEPT(symbol, parameters, result)            \
    long intercept_##symbol parameters __asm__(#symbol); \
    long intercept_##symbol parameters {                 \
        return Interception::result;                     \
    }
#define INTERCEPT_BOTH(symbol, parameters, result) \
    INTERCEPT(symbol, parameters, result) INTERCEPT(symbol##64, parameters, result)

// clang-format off
INTERCEPT_BOTH(open, (const char* path, int flags, mode_t mode), open(path, flags, mode))
INTERCEPT_BOTH(pread, (int file, void* data, size_t size, off_t at), read_at(file, data, size, at))
INTERCEPT_BOTH(pwrite, (int file, const void* data, size_t size, off_t at), write_at(file, data, size, at))
INTERCEPT_BOTH(ftruncate, (int file, off_t size), resize(file, size))
INTERCEPT_BOTH(posix_fallocate, (int file, off_t at, off_t length), reserve(file, at, length))
INTERCEPT(write, (int file, const void* data, size_t size), write(file, data, size))
INTERCEPT(fsync, (int file), sync(file))
INTERCEPT(fdatasync, (int file), sync(file))
INTERCEPT(mkdir, (const char* path, mode_t mode), make_folder(path, mode))
INTERCEPT(rename, (const char* source, const char* target), rename(AT_FDCWD, source, AT_FDCWD, target, 0))
INTERCEPT(renameat2, (int from, const char* source, int to, const char* target, unsigned flags),
          rename(from, source, to, target, flags))
INTERCEPT(link, (const char* source, const char* target), link(source, target))
INTERCEPT(unlink, (const char* path), remove(AT_FDCWD, path, 0))
INTERCEPT(unlinkat, (int folder, const char* path, int flags), remove(folder, path, flags))
INTERCEPT(rmdir, (const char* path), remove(AT_FDCWD, path, AT_REMOVEDIR))
INTERCEPT(remove, (const char* path), remove(AT_FDCWD, path, fs::is_directory(path) ? AT_REMOVEDIR : 0))
// clang-format on

}  // namespace qm::faults

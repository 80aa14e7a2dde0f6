#include "storage/files/lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "storage/failure.h"
#include "storage/files/lock_wait.h"

namespace qm::storage {
namespace {

using Steady = std::chrono::steady_clock;

// A turn is two locks: a gate, and the turn itself. Whoever is next in line holds the gate while it waits.
// Each lock's length is its holder's process id, which the kernel does not otherwise report for these locks.
constexpr std::int64_t lock_room = std::int64_t{1} << 32;

flock describe_lock(short type, ByteRange range) {
    return {.l_type = type, .l_whence = SEEK_SET, .l_start = range.start, .l_len = range.length, .l_pid = 0};
}

void unlock(const File& file, ByteRange range) {
    flock request = describe_lock(F_UNLCK, range);
    ::fcntl(file.descriptor(), F_OFD_SETLK, &request);
}

Failure still_held(const File& file, std::string_view holder, Duration patience) {
    return {Failure::Kind::busy,
            fmt::format("{} is still held by {} after {} s", file.path().parent_path().native(), holder,
                        std::chrono::duration<double>{patience}.count())};
}

std::string holder_of(const File& file, std::int64_t start) {
    auto lock = find_lock(file, {start + lock_room, lock_room});
    if (!lock) lock = find_lock(file, {start, lock_room});
    if (!lock) return "other commands";
    std::array<char, 32> name{};
    const auto comm = File::open(fmt::format("/proc/{}/comm", lock->length), File::Access::read);
    const std::size_t length = comm ? comm->read_at(0, name) : 0;
    if (length == 0) return fmt::format("process {}", lock->length);
    return fmt::format("{} (process {})", std::string_view{name.data(), length - 1}, lock->length);
}

}  // namespace

std::optional<RangeLock> RangeLock::try_byte(const Path& path, std::int64_t offset) {
    RangeLock lock;
    lock.file_ = File::open_or_create(path);
    if (!try_lock(lock.file_, describe_lock(F_WRLCK, {offset, 1}))) return std::nullopt;
    return lock;
}

void RangeLock::unlock() const {
    storage::unlock(file_, {});
}

std::optional<ByteRange> find_lock(const File& file, ByteRange range) {
    flock request = describe_lock(F_WRLCK, range);
    if (::fcntl(file.descriptor(), F_OFD_GETLK, &request) != 0)
        throw Failure::from_errno(errno, "examine the locks on", file.path());
    if (request.l_type == F_UNLCK) return std::nullopt;
    return ByteRange{request.l_start, request.l_len};
}

ByteLock::ByteLock(const File& file, std::int64_t offset, Kind kind, Duration patience)
    : file_(file), offset_(offset) {
    const auto deadline = Steady::now() + patience;
    if (!wait_for_lock(file, describe_lock(kind == Kind::shared ? F_RDLCK : F_WRLCK, {offset, 1}),
                       [&] { return Steady::now() >= deadline; }))
        throw still_held(file, "another command", patience);
}

ByteLock::~ByteLock() {
    unlock(file_, {offset_, 1});
}

Turn::Turn(const File& file, int number, Duration patience) : file_(&file), start_(2 * lock_room * number) {
    const std::int64_t process = ::getpid();
    // A process that is to stop leaves the line first, and joins it again when it is continued.
    do {
        unstoppable_.emplace();
        const auto deadline = Steady::now() + patience;
        const auto gives_up = [&] { return Steady::now() >= deadline || unstoppable_->holds_up_a_stop(); };
        const bool won = wait_for_lock(file, describe_lock(F_WRLCK, {start_, process}), gives_up) &&
                         wait_for_lock(file, describe_lock(F_WRLCK, {start_ + lock_room, process}), gives_up);
        unlock(file, {start_, lock_room});
        if (won) return;
    } while (unstoppable_->holds_up_a_stop());
    throw still_held(file, holder_of(file, start_), patience);
}

Turn::~Turn() {
    if (file_ != nullptr) unlock(*file_, {start_ + lock_room, lock_room});
}

}  // namespace qm::storage

#pragma once

#include <optional>

#include "storage/files/file.h"
#include "storage/files/stops.h"

namespace qm::storage {

/// An exclusive lock on some bytes of a file. It belongs to one opening of the file, so it excludes other
/// openings in the same process too, and the kernel drops it when the process dies or execs.
class RangeLock {
public:
    RangeLock() = default;
    RangeLock(RangeLock&& other) noexcept = default;
    RangeLock& operator=(RangeLock&& other) noexcept = default;

    /// Opens `path` and locks one byte of it, or returns nothing if that is taken.
    static std::optional<RangeLock> try_byte(const Path& path, std::int64_t offset);

    /// A child process that inherits this descriptor holds the lock too.
    [[nodiscard]] int descriptor() const { return file_.descriptor(); }
    /// Drops the lock now, even if a child holds it.
    void unlock() const;

private:
    File file_;
};

struct ByteRange {
    std::int64_t start = 0;
    std::int64_t length = 0;
};

/// Some lock within `range` that another opening of the file holds.
std::optional<ByteRange> find_lock(const File& file, ByteRange range);

/// A lock on one byte of an open file, which must outlive it.
class ByteLock {
public:
    enum class Kind { shared, sole };

    /// Waits up to `patience`, and then throws Failure (busy).
    ByteLock(const File& file, std::int64_t offset, Kind kind, Duration patience);
    ByteLock(const ByteLock&) = delete;
    ByteLock& operator=(const ByteLock&) = delete;
    ~ByteLock();

private:
    const File& file_;
    std::int64_t offset_;
};

/// A turn at something that one process does at a time. Waiters sleep in the kernel, and a process that has
/// just had a turn cannot overtake them. Ctrl-Z takes effect when the turn ends.
class Turn {
public:
    /// Waits up to `patience` for the turn numbered `number` on `file`, which must outlive this.
    /// Throws Failure (busy), naming the process that holds it.
    Turn(const File& file, int number, Duration patience);
    Turn(Turn&& other) noexcept
        : file_(std::exchange(other.file_, nullptr)),
          start_(other.start_),
          unstoppable_(std::move(other.unstoppable_)) {}
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    /// Turns use the offsets below this one.
    static constexpr std::int64_t offsets_used = std::int64_t{1} << 40;

private:
    const File* file_;
    std::int64_t start_;
    std::optional<StopsDeferred> unstoppable_;
};

}  // namespace qm::storage

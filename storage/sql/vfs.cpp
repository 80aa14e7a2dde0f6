#include "storage/sql/vfs.h"

#include <sqlite3.h>

#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <utility>

#include "storage/commit/log_format.h"
#include "storage/files/early_sync.h"

namespace qm::storage {
namespace {

// SQLite's Unix VFS cannot transfer 128 KiB or more in one call.
constexpr std::size_t transfer_size = 64 << 10;

constexpr int frame_header_bytes = Frame::header_bytes;

/// Some bytes of a file, held in memory.
struct Window {
    std::string bytes;
    sqlite3_int64 start = 0;

    [[nodiscard]] sqlite3_int64 end() const { return start + static_cast<sqlite3_int64>(bytes.size()); }
};

/// A database or its log. SQLite allocates this and the real file, which follows it, as one piece.
class BufferedFile : public sqlite3_file {
public:
    /// SQLite keeps the name for as long as the file is open. A log is given its database, which outlives it.
    BufferedFile(const char* name, BufferedFile* database)
        : sqlite3_file{}, database_(database), early_sync_(name) {}

    static BufferedFile& of(sqlite3_file* file) { return *static_cast<BufferedFile*>(file); }
    sqlite3_file* real() { return reinterpret_cast<sqlite3_file*>(this + 1); }
    void set_joining(bool joining) { joining_ = joining; }
    void note_open() {
        if (database_ != nullptr) database_->log_ = this;
    }
    [[nodiscard]] bool failed_to_read() const { return failed_to_read_; }
    [[nodiscard]] bool failed_to_write() const {
        return failure_ != SQLITE_OK || (log_ != nullptr && log_->failure_ != SQLITE_OK);
    }

    template <auto Method, class... Arguments>
    static auto pass(sqlite3_file* file, Arguments... arguments) {
        sqlite3_file* real = of(file).real();
        return (real->pMethods->*Method)(real, arguments...);
    }

    /// Calls a method of the real file, once that has everything written so far.
    template <auto Method, class... Arguments>
    static int after_flush(sqlite3_file* file, Arguments... arguments) {
        of(file).ahead_.bytes.clear();
        const int result = of(file).flush();
        return result != SQLITE_OK ? result : pass<Method>(file, arguments...);
    }

    /// Other processes may write between one lock and the next, so nothing stays in memory.
    template <auto Method, class... Arguments>
    static int change_lock(sqlite3_file* file, Arguments... arguments) {
        for (BufferedFile* each : {&of(file), of(file).log_}) {
            if (each == nullptr) continue;
            each->flush();
            each->ahead_.bytes.clear();
        }
        return pass<Method>(file, arguments...);
    }

    /// In a log, only frames that no commit has ended are held back, so SQLite learns of a failure before
    /// anybody can see them.
    int write(const char* data, int size, sqlite3_int64 offset) {
        ahead_.bytes.clear();
        if (database_ != nullptr && size == frame_header_bytes)
            joining_ = Frame{.bytes = {data, Frame::header_bytes}}.pages_after_commit() == 0;
        if (!joining_ && unwritten_.bytes.empty() && failure_ == SQLITE_OK)
            return failure_ = write_real(data, size, offset);
        if (offset != unwritten_.end() || unwritten_.bytes.size() + size > transfer_size) {
            flush();
            unwritten_.start = offset;
        }
        unwritten_.bytes.reserve(transfer_size);
        unwritten_.bytes.append(data, size);
        return joining_ ? failure_ : flush();
    }

    int read(char* data, int size, sqlite3_int64 offset) {
        if (flush() != SQLITE_OK) return failure_;
        run_ = offset >= next_read_ && offset <= next_read_ + frame_header_bytes ? run_ + 1 : 0;
        next_read_ = offset + size;
        const auto held = [&] { return offset >= ahead_.start && offset + size <= ahead_.end(); };
        if (!held() && run_ >= 3) {
            ahead_.start = offset;
            ahead_.bytes.resize(transfer_size);
            if (read_real(ahead_.bytes.data(), transfer_size, offset) != SQLITE_OK) ahead_.bytes.clear();
        }
        if (!held()) return read_real(data, size, offset);
        std::memcpy(data, &ahead_.bytes[offset - ahead_.start], size);
        return SQLITE_OK;
    }

    int truncate(sqlite3_int64 size) {
        if (database_ != nullptr || flush() != SQLITE_OK)
            return after_flush<&sqlite3_io_methods::xTruncate>(this, size);
        sqlite3_int64 present = 0;
        const int result = real()->pMethods->xFileSize(real(), &present);
        if (result != SQLITE_OK || present <= size + spare_room) return result;
        return real()->pMethods->xTruncate(real(), size + spare_room);
    }

    int sync(int flags) {
        const int result = after_flush<&sqlite3_io_methods::xSync>(this, flags);
        early_sync_.finish();
        return result;
    }

    int close() {
        const int flushed = flush();
        const int closed = real()->pMethods->xClose(real());
        if (database_ != nullptr) database_->log_ = nullptr;
        this->~BufferedFile();
        return flushed != SQLITE_OK ? flushed : closed;
    }

private:
    /// A failure is final: SQLite believes that the lost bytes were written.
    int flush() {
        if (failure_ == SQLITE_OK && !unwritten_.bytes.empty())
            failure_ = write_real(unwritten_.bytes.data(), static_cast<int>(unwritten_.bytes.size()),
                                  unwritten_.start);
        unwritten_.bytes.clear();
        return failure_;
    }

    int write_real(const char* data, int size, sqlite3_int64 offset) {
        const int result = real()->pMethods->xWrite(real(), data, size, offset);
        if (result == SQLITE_OK) early_sync_.note_written(static_cast<std::size_t>(size));
        return result;
    }

    /// SQLite would report EIO as a malformed database, and so send the operator to a salvage for nothing.
    int read_real(char* data, int size, sqlite3_int64 offset) {
        const int result = real()->pMethods->xRead(real(), data, size, offset);
        if (result != SQLITE_IOERR_CORRUPTFS && result != SQLITE_IOERR_READ) return result;
        (database_ != nullptr ? database_ : this)->failed_to_read_ = true;
        return SQLITE_IOERR_READ;
    }

    BufferedFile* database_;
    BufferedFile* log_ = nullptr;
    EarlySync early_sync_;
    Window unwritten_;
    /// Whether writes may be held back, since a later call is sure to report their failure in time.
    bool joining_ = false;
    int failure_ = SQLITE_OK;
    Window ahead_;
    sqlite3_int64 next_read_ = -1;
    int run_ = 0;
    bool failed_to_read_ = false;
};

/// Exceptions must not cross SQLite's C frames.
int without_throwing(auto call) noexcept {
    try {
        return call();
    } catch (const std::bad_alloc&) {
        return SQLITE_IOERR_NOMEM;
    } catch (const std::exception&) {
        return SQLITE_IOERR;
    }
}

using Methods = sqlite3_io_methods;
const Methods buffered_methods{
    .iVersion = 2,
    .xClose = [](sqlite3_file* file) { return BufferedFile::of(file).close(); },
    .xRead =
        [](sqlite3_file* file, void* data, int size, sqlite3_int64 offset) {
            return without_throwing(
                [&] { return BufferedFile::of(file).read(static_cast<char*>(data), size, offset); });
        },
    .xWrite =
        [](sqlite3_file* file, const void* data, int size, sqlite3_int64 offset) {
            return without_throwing(
                [&] { return BufferedFile::of(file).write(static_cast<const char*>(data), size, offset); });
        },
    .xTruncate = [](sqlite3_file* file, sqlite3_int64 size) { return BufferedFile::of(file).truncate(size); },
    .xSync = [](sqlite3_file* file, int flags) { return BufferedFile::of(file).sync(flags); },
    .xFileSize = BufferedFile::after_flush<&Methods::xFileSize>,
    .xLock = BufferedFile::change_lock<&Methods::xLock>,
    .xUnlock = BufferedFile::change_lock<&Methods::xUnlock>,
    .xCheckReservedLock = BufferedFile::pass<&Methods::xCheckReservedLock>,
    .xFileControl = BufferedFile::pass<&Methods::xFileControl>,
    .xSectorSize = BufferedFile::pass<&Methods::xSectorSize>,
    .xDeviceCharacteristics = BufferedFile::pass<&Methods::xDeviceCharacteristics>,
    .xShmMap = BufferedFile::pass<&Methods::xShmMap>,
    .xShmLock = BufferedFile::change_lock<&Methods::xShmLock>,
    .xShmBarrier = BufferedFile::pass<&Methods::xShmBarrier>,
    .xShmUnmap = BufferedFile::pass<&Methods::xShmUnmap>,
};

sqlite3_vfs* default_vfs() {
    static sqlite3_vfs* const vfs = sqlite3_vfs_find(nullptr);
    return vfs;
}

int open_buffered(sqlite3_vfs* /*self*/, const char* name, sqlite3_file* file, int flags, int* actual_flags) {
    if ((flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)) == 0)
        return default_vfs()->xOpen(default_vfs(), name, file, flags, actual_flags);
    const bool is_log = (flags & SQLITE_OPEN_WAL) != 0;
    auto* buffered = new (file)
        BufferedFile{name, is_log ? &BufferedFile::of(sqlite3_database_file_object(name)) : nullptr};
    if (const int result = default_vfs()->xOpen(default_vfs(), name, buffered->real(), flags, actual_flags);
        result != SQLITE_OK)
        return result;
    buffered->note_open();
    file->pMethods = &buffered_methods;
    return SQLITE_OK;
}

/// Null for a connection that uses another VFS.
BufferedFile* database_file(sqlite3* connection) {
    sqlite3_file* file = nullptr;
    sqlite3_file_control(connection, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file->pMethods == &buffered_methods ? &BufferedFile::of(file) : nullptr;
}

}  // namespace

const char* store_vfs() {
    static sqlite3_vfs vfs = [] {
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);  // Spares a mutex per allocation, if it is not too late.
        sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);  // And pages that a small job never uses.
        sqlite3_vfs buffered = *default_vfs();
        buffered.szOsFile += sizeof(BufferedFile);
        buffered.zName = "qmkit";
        buffered.xOpen = open_buffered;
        return buffered;
    }();
    [[maybe_unused]] static const int registered = sqlite3_vfs_register(&vfs, 0);
    return vfs.zName;
}

void join_writes(sqlite3* connection, bool join) {
    database_file(connection)->set_joining(join);
}

bool has_failed_to_read(sqlite3* connection) {
    const BufferedFile* file = database_file(connection);
    return file != nullptr && file->failed_to_read();
}

bool has_failed_to_write(sqlite3* connection) {
    const BufferedFile* file = database_file(connection);
    return file != nullptr && file->failed_to_write();
}

}  // namespace qm::storage

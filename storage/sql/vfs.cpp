#include "storage/sql/vfs.h"

#include <sqlite3.h>

#include <cstring>
#include <new>
#include <string>

#include "storage/failure.h"
#include "storage/files/file.h"

namespace qm::storage {
namespace {

// SQLite's Unix VFS cannot transfer 128 KiB or more in one call.
constexpr std::size_t transfer_size = 64 << 10;

/// Some bytes of a file, held in memory.
struct Window {
    std::string bytes;
    sqlite3_int64 start = 0;

    [[nodiscard]] sqlite3_int64 end() const { return start + static_cast<sqlite3_int64>(bytes.size()); }
};

/// SQLite allocates this and the real file, which follows it, as one piece.
class BufferedFile : public sqlite3_file {
public:
    static BufferedFile& of(sqlite3_file* file) { return *static_cast<BufferedFile*>(file); }
    sqlite3_file* real() { return reinterpret_cast<sqlite3_file*>(this + 1); }

    /// Calls a method of the real file, once that has everything written so far.
    template <auto Method, class... Arguments>
    static int after_flush(sqlite3_file* file, Arguments... arguments) {
        BufferedFile& self = of(file);
        self.ahead_.bytes.clear();
        const int result = self.flush();
        return result != SQLITE_OK ? result : pass<Method>(file, arguments...);
    }
    template <auto Method, class... Arguments>
    static int pass(sqlite3_file* file, Arguments... arguments) {
        sqlite3_file* real = of(file).real();
        return (real->pMethods->*Method)(real, arguments...);
    }

    int write(const char* data, int size, sqlite3_int64 offset) {
        ahead_.bytes.clear();
        if (offset != unwritten_.end() || unwritten_.bytes.size() + size > transfer_size) {
            flush();
            unwritten_.start = offset;
        }
        if (failure_ != SQLITE_OK) return failure_;
        unwritten_.bytes.reserve(transfer_size);
        unwritten_.bytes.append(data, size);
        return SQLITE_OK;
    }

    int read(char* data, int size, sqlite3_int64 offset) {
        if (offset + size > unwritten_.start && flush() != SQLITE_OK) return failure_;
        run_ = offset == next_read_ ? run_ + 1 : 0;
        next_read_ = offset + size;
        const auto held = [&] { return offset >= ahead_.start && offset + size <= ahead_.end(); };
        if (!held() && run_ >= 3) read_ahead(offset);
        if (!held()) return real()->pMethods->xRead(real(), data, size, offset);
        std::memcpy(data, &ahead_.bytes[offset - ahead_.start], size);
        return SQLITE_OK;
    }

    /// Other processes may write once the lock is gone, so nothing stays in memory.
    int unlock(int level) {
        flush();
        ahead_.bytes.clear();
        return real()->pMethods->xUnlock(real(), level);
    }

    int close() {
        const int flushed = flush();
        const int closed = real()->pMethods->xClose(real());
        this->~BufferedFile();
        return flushed != SQLITE_OK ? flushed : closed;
    }

private:
    /// A failure is final. SQLite believes that the lost bytes were written, so no later sync may succeed.
    int flush() {
        if (!unwritten_.bytes.empty() && failure_ == SQLITE_OK)
            failure_ = real()->pMethods->xWrite(real(), unwritten_.bytes.data(),
                                                static_cast<int>(unwritten_.bytes.size()), unwritten_.start);
        unwritten_.bytes.clear();
        return failure_;
    }

    void read_ahead(sqlite3_int64 offset) {
        ahead_.start = offset;
        ahead_.bytes.resize(transfer_size);
        if (flush() != SQLITE_OK ||
            real()->pMethods->xRead(real(), ahead_.bytes.data(), transfer_size, offset) != SQLITE_OK)
            ahead_.bytes.clear();
    }

    Window unwritten_;
    Window ahead_;
    sqlite3_int64 next_read_ = -1;
    int run_ = 0;
    int failure_ = SQLITE_OK;
};

/// Exceptions must not cross SQLite's C frames.
int without_throwing(auto call) noexcept {
    try {
        return call();
    } catch (const Failure& failure) {
        return failure.kind() == Failure::Kind::disk_full ? SQLITE_FULL : SQLITE_CANTOPEN;
    } catch (const std::exception&) {
        return SQLITE_IOERR_NOMEM;
    }
}

using Methods = sqlite3_io_methods;

const Methods buffered_methods{
    .iVersion = 1,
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
    .xTruncate = BufferedFile::after_flush<&Methods::xTruncate>,
    .xSync = BufferedFile::after_flush<&Methods::xSync>,
    .xFileSize = BufferedFile::after_flush<&Methods::xFileSize>,
    .xLock = BufferedFile::pass<&Methods::xLock>,
    .xUnlock = [](sqlite3_file* file, int level) { return BufferedFile::of(file).unlock(level); },
    .xCheckReservedLock = BufferedFile::pass<&Methods::xCheckReservedLock>,
    .xFileControl = BufferedFile::pass<&Methods::xFileControl>,
    .xSectorSize = BufferedFile::pass<&Methods::xSectorSize>,
    .xDeviceCharacteristics = BufferedFile::pass<&Methods::xDeviceCharacteristics>,
};

sqlite3_vfs* default_vfs() {
    static sqlite3_vfs* const vfs = sqlite3_vfs_find(nullptr);
    return vfs;
}

int open_buffered(sqlite3_vfs* /*self*/, const char* name, sqlite3_file* file, int flags, int* actual_flags) {
    file->pMethods = nullptr;
    if ((flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_MAIN_JOURNAL)) == 0)
        return default_vfs()->xOpen(default_vfs(), name, file, flags, actual_flags);
    if ((flags & SQLITE_OPEN_MAIN_JOURNAL) != 0 && (flags & SQLITE_OPEN_CREATE) != 0) {
        const int prepared = without_throwing([&] {
            prepare_journal(name);
            return SQLITE_OK;
        });
        if (prepared != SQLITE_OK) return prepared;
        flags &= ~SQLITE_OPEN_CREATE;  // It is this flag that makes SQLite sync the folder.
    }
    auto* buffered = new (file) BufferedFile{};
    const int result = default_vfs()->xOpen(default_vfs(), name, buffered->real(), flags, actual_flags);
    if (result == SQLITE_OK) file->pMethods = &buffered_methods;
    return result;
}

}  // namespace

void prepare_journal(const Path& journal) {
    // The reserve is made last, so a journal of that size is known to be in its folder for good.
    if (const auto status = file_status(journal); status && status->size >= journal_reserve) return;
    const File file = File::open_or_create(journal);
    sync_folder(journal.parent_path());
    try {
        file.reserve(journal_reserve);
    } catch (const Failure& failure) {
        if (failure.kind() != Failure::Kind::disk_full) throw;
    }
}

const char* store_vfs() {
    static sqlite3_vfs vfs = [] {
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);  // Spares a mutex per allocation, if it is not too late.
        sqlite3_vfs buffered = *default_vfs();
        buffered.szOsFile += sizeof(BufferedFile);
        buffered.zName = "qmkit";
        buffered.xOpen = open_buffered;
        return buffered;
    }();
    [[maybe_unused]] static const int registered = sqlite3_vfs_register(&vfs, 0);
    return vfs.zName;
}

}  // namespace qm::storage

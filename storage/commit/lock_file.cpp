#include "storage/commit/lock_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <tuple>

#include "storage/sql/checksum.h"
#include "storage/store.h"

namespace qm::storage {
namespace {

enum TurnNumber { writing, forwarding };
constexpr std::int64_t names_byte = Turn::offsets_used - 1;
constexpr std::int64_t syncing_byte = Turn::offsets_used - 2;

void write_mark(const File& file, std::size_t offset, const auto& mark) {
    std::ignore = ::pwrite(file.descriptor(), &mark, sizeof mark, static_cast<off_t>(offset));
}

}  // namespace

LockFile::LockFile(const Path& folder, Duration patience) : patience_(patience) {
    const Path path = Store::path_to_watch(folder);
    if (::faccessat(AT_FDCWD, folder.c_str(), W_OK, AT_EACCESS) == 0) {
        file_ = File::open_or_create(path);
        return;
    }
    read_only_ = Failure::from_errno(errno, "write", folder);
    auto present = File::open(path, File::Access::read);
    file_ = present ? std::move(*present) : File{::open("/dev/null", O_RDONLY | O_CLOEXEC), path};
}

Turn LockFile::write_turn() const {
    return {file_, writing, patience_};
}

Turn LockFile::forwarding_turn(Duration patience) const {
    if (read_only_) throw Failure{*read_only_};
    return {file_, forwarding, patience};
}

ByteLock LockFile::lock_names(ByteLock::Kind kind) const {
    return {file_, names_byte, kind, patience_};
}

ByteLock LockFile::announce_sync() const {
    return {file_, syncing_byte, ByteLock::Kind::shared, patience_};
}

bool LockFile::another_is_syncing() const {
    return find_lock(file_, {syncing_byte, 1}).has_value();
}

Marks LockFile::marks() const {
    Marks marks;
    std::ignore = file_.read_at(0, {reinterpret_cast<char*>(&marks), sizeof marks});
    if (const Commit& synced = marks.synced.commit;
        marks.synced.checksum != checksum_of(synced.lineage, synced.number))
        marks.synced = {};
    return marks;
}

void LockFile::start_generation(const Generation& generation) const {
    Marks fresh = marks();
    fresh.generation = generation;
    fresh.log = {};
    file_.write_at(0, {reinterpret_cast<const char*>(&fresh), sizeof fresh});
}

void LockFile::mark_length(const LogLength& length) const {
    write_mark(file_, offsetof(Marks, log), length);
}

void LockFile::mark_attempted(const Commit& commit) const {
    write_mark(file_, offsetof(Marks, attempted), commit);
}

void LockFile::mark_synced(const Commit& commit) const {
    write_mark(file_, offsetof(Marks, synced),
               Marks::Synced{commit, checksum_of(commit.lineage, commit.number)});
}

void LockFile::mark_failed(std::int64_t lineage) const {
    write_mark(file_, offsetof(Marks, failed), lineage);
}

}  // namespace qm::storage

#include "storage/commit/log.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <cerrno>
#include <thread>
#include <utility>

#include "storage/commit/log_format.h"
#include "storage/commit/swap.h"
#include "storage/sql/schema.h"
#include "storage/sql/vfs.h"

namespace qm::storage {
namespace {

using namespace std::chrono_literals;

/// Long enough for a reader's step to end. One that outlasts several tries is not waited for again.
constexpr Duration patience_with_readers = 3ms;
constexpr std::int64_t stuck_log = 8 * long_log;
/// What a busy connection adds to the log's reserve, and then to its length between checkpoints.
constexpr std::int64_t further_frames = 7 * long_log;
constexpr std::uint64_t busy_log_reserve = log_reserve + further_frames * Frame::size;

File open_log(const Path& database) {
    auto file = File::open(log_path(database), File::Access::read_write);
    if (!file) throw Failure::from_errno(ENOENT, "open", log_path(database));
    return std::move(*file);
}

/// Runs `reserve`, and says whether there was room.
bool has_room(const auto& reserve) {
    try {
        reserve();
    } catch (const Failure& failure) {
        if (failure.kind() != Failure::Kind::disk_full) throw;
        return false;
    }
    return true;
}

/// SQLite calls the busy handler before it settles for copying only some of the frames.
int copy_frames(const Database& database, Duration patience) {
    struct Wait {
        sqlite3* connection;
        Duration patience;
    } wait{database.handle(), patience};
    const auto on_reader = [](void* data, int tries) {
        constexpr Duration pause = 250us;
        const Wait& waiting = *static_cast<Wait*>(data);
        if (tries * pause < waiting.patience) {
            std::this_thread::sleep_for(pause);
            return 1;
        }
        join_writes(waiting.connection, false);
        return 0;
    };
    sqlite3_busy_handler(wait.connection, on_reader, &wait);
    join_writes(wait.connection, true);
    const int result =
        sqlite3_wal_checkpoint_v2(wait.connection, "main", SQLITE_CHECKPOINT_RESTART, nullptr, nullptr);
    join_writes(wait.connection, false);
    return result;
}

}  // namespace

Log::Log(Database& database, const LockFile& locks, const Commit& latest)
    : database_(database), locks_(locks), file_(open_log(database.path())), seen_(latest) {
    // This also ends SQLite's own checkpoints.
    sqlite3_wal_hook(
        database.handle(),
        [](void* length, sqlite3* /*connection*/, const char* /*name*/, int frames) {
            static_cast<LogLength*>(length)->frames = frames;
            return SQLITE_OK;
        },
        &length_);
}

std::int64_t Log::allowance() const {
    return is_busy() && file_size_ >= busy_log_reserve ? further_frames : 0;
}

bool Log::wants_checkpoint(const Marks& marks) {
    length_ = marks.log;
    return shortening_ || length_.frames >= std::max(long_log + allowance(), length_.retry_at);
}

void Log::checkpoint(const Marks& marks) {
    if (is_in_doubt(marks)) write_again(seen_);
    if (std::exchange(shortening_, false)) {
        written_in_bulk_ = false;
        small_commits_ = 0;
    }
    // Such a connection would only take the space again.
    const std::int64_t size_limit = needs_shortening() ? -1 : log_reserve;
    database_.execute(fmt::format("PRAGMA journal_size_limit={}", size_limit).c_str());
    const int result = copy_frames(
        database_, length_.retry_at < stuck_log + allowance() ? patience_with_readers : Duration{0});
    database_.set_patience(locks_.patience());
    if (result == SQLITE_BUSY) {
        length_.retry_at = length_.frames + long_log;
        return locks_.mark_length(length_);
    }
    if (result != SQLITE_OK) locks_.mark_failed(seen_.lineage);
    database_.check(result);
    length_ = {};
    if (is_busy() && file_size_ < busy_log_reserve) has_room([&] { file_.reserve(busy_log_reserve); });
}

void Log::commit(Reserve reserve) {
    if (!has_room([&] { reserve_log(); }) && reserve == Reserve::kept)
        throw Failure::from_errno(ENOSPC, "reserve space for", file_.path());
    reserve_pages(reserve);
    const std::int64_t before = length_.frames;
    database_.run("COMMIT");
    if (length_.frames - before >= long_log) {
        written_in_bulk_ = true;
    } else {
        ++small_commits_;
    }
    if (length_.frames < before) length_.retry_at = 0;
    locks_.mark_length(length_);
}

void Log::note_failed_write() const {
    locks_.mark_length({.frames = std::max(length_.frames, long_log + further_frames)});
}

/// The reserve is made last, so a log of that size is known to be in its folder for good, and the folder in
/// its.
void Log::reserve_log() {
    file_size_ = file_.size();
    if (std::cmp_greater_equal(file_size_, log_reserve)) return;
    sync_folder(file_.path().parent_path());
    sync_folder(file_.path().parent_path().parent_path());
    file_.reserve(log_reserve);
}

/// A checkpoint that could not grow the database would never free the log.
void Log::reserve_pages(Reserve reserve) {
    const File& file = database_.file();
    const auto needed = static_cast<std::uint64_t>(database_.number("PRAGMA page_count") * page_bytes);
    const std::uint64_t present = file.size();
    if (present >= needed + spare_room || has_room([&] { file.reserve(needed + spare_room, present); }))
        return;
    // Free pages serve as well as spare ones.
    const bool leaves_enough = database_.number("PRAGMA freelist_count") * page_bytes >= spare_room;
    if (present < needed || (reserve == Reserve::kept && !leaves_enough))
        throw Failure::from_errno(ENOSPC, "write", file.path());
}

void Log::sync(const Commit& commit) {
    Marks marks = locks_.marks();
    if (marks.synced.commit.includes(commit)) return;
    if (!is_in_doubt(marks)) {
        const ByteLock syncing = locks_.announce_sync();
        if (!marks.attempted.includes(commit)) locks_.mark_attempted(commit);
        sync_or_mark_failed(file_);
        marks = locks_.marks();
        if (marks.failed != seen_.lineage) {
            if (!marks.synced.commit.includes(commit)) locks_.mark_synced(commit);
            return;
        }
    }
    const Turn turn = locks_.write_turn();
    write_again(commit);
}

/// Whether a sync has failed, or its process has died before it could say.
bool Log::is_in_doubt(const Marks& marks) const {
    if (marks.failed == seen_.lineage) return true;
    const Commit& attempted = marks.attempted;
    return attempted.lineage == seen_.lineage && !marks.synced.commit.includes(attempted) &&
           !locks_.another_is_syncing() && !locks_.marks().synced.commit.includes(attempted);
}

/// After a failed sync, Linux takes the pages for clean although the disk lacks them, and every later frame
/// depends on them. So the log, and the pages that a checkpoint may have copied from it, are written again
/// with the bytes that they have.
void Log::write_again(const Commit& commit) {
    const auto touch = [](const File& file, std::uint64_t offset, std::size_t length) {
        std::string bytes(length, '\0');
        bytes.resize(file.read_at(offset, bytes));
        file.write_at(offset, bytes);
    };
    touch(file_, 0, log_header_bytes);
    for_each_frame(file_, [&](const Frame& frame) {
        if (frame.page_number() == 0) return;
        file_.write_at(frame.offset, frame.bytes);
        touch(database_.file(), (frame.page_number() - 1) * std::uint64_t{page_bytes}, page_bytes);
    });
    sync_or_mark_failed(file_);
    sync_or_mark_failed(database_.file());
    const Marks marks = locks_.marks();
    if (marks.failed == seen_.lineage) locks_.mark_failed(0);
    if (!marks.synced.commit.includes(commit)) locks_.mark_synced(commit);
    locks_.mark_attempted(commit);
}

void Log::sync_or_mark_failed(const File& file) const {
    try {
        file.sync_data();
    } catch (const Failure&) {
        locks_.mark_failed(seen_.lineage);
        throw;
    }
}

}  // namespace qm::storage

#include "storage/upkeep/migration.h"

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cerrno>
#include <thread>

#include "storage/claim_board.h"
#include "storage/commit/log.h"
#include "storage/commit/log_format.h"
#include "storage/commit/swap.h"
#include "storage/files/database_file.h"
#include "storage/sql/schema.h"
#include "storage/store.h"
#include "storage/upkeep/rebuild.h"

namespace qm::storage {
namespace {

/// Format 1 synced a small journal once, and put a checksum of it in its header. If that fails, the power
/// went during the sync, and the database has not been touched.
bool is_torn(const File& journal) {
    struct Seal {
        std::uint64_t end = 0;
        std::uint64_t checksum = 0;
    } seal;
    constexpr std::size_t offset = 32, first_covered = offset + sizeof seal, longest = 2 << 20;
    if (journal.read_at(offset, {reinterpret_cast<char*>(&seal), sizeof seal}) < sizeof seal ||
        (seal.end == 0 && seal.checksum == 0))
        return false;
    if (seal.end < first_covered || seal.end > longest) return true;
    std::string covered(seal.end - first_covered, '\0');
    return journal.read_at(first_covered, covered) < covered.size() ||
           XXH3_64bits(covered.data(), covered.size()) != seal.checksum;
}

/// Leaves the database with no commit half made.
void roll_back(const Path& folder) {
    const Path path = Store::database_path(folder);
    // These can only be left from a later format, over which an older release has restored a backup.
    remove_file(log_path(path));
    remove_file(index_path(path));
    if (!has_hot_journal(folder)) {
        if (const auto journal = File::open(journal_path(path), File::Access::read);
            journal && is_torn(*journal))
            remove_file(journal->path());
        return;
    }
    {
        // Format 1 cut its journal short, perhaps inside a message. SQLite reads a journal's last bytes as
        // the name of another file, which it may delete, or for want of which it may not roll back. Zeros
        // name none.
        const File journal = File::open_or_create(journal_path(path));
        constexpr std::uint64_t name_record = 16;
        if (::ftruncate(journal.descriptor(), static_cast<off_t>(journal.size() + name_record)) != 0)
            throw Failure::from_errno(errno, "extend", journal.path());
    }
    Database{path}.number("PRAGMA user_version");
}

/// Nothing if another process has migrated the store. A consumer of 0.1.0 could not remove what it holds from
/// the new one, and the message would be worked on twice, so this waits until none holds any.
std::optional<Turn> turn_to_migrate(const LockFile& locks, const Path& folder) {
    // Briefly, as a command of any manager in the home may open this one in passing.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{200};
    for (constexpr std::chrono::milliseconds pause{2};; std::this_thread::sleep_for(pause)) {
        Turn turn = locks.write_turn();
        if (file_status(next_path(folder)) || !needs_migration(folder)) return std::nullopt;
        if (!ClaimBoard{locks.file()}.has_any()) return turn;
        if (std::chrono::steady_clock::now() >= deadline)
            throw Failure{Failure::Kind::busy,
                          fmt::format("{} cannot be migrated while a consumer of qmkit 0.1.0 holds messages",
                                      folder.native())};
    }
}

}  // namespace

bool needs_migration(const Path& folder) {
    const Path path = Store::database_path(folder);
    const auto file = open_beside_sqlite(path);
    if (!file) throw Failure::from_errno(ENOENT, "open", path);
    constexpr std::size_t journal_mode_offset = 18, user_version_offset = 60;
    std::string header(user_version_offset + 4, '\0');
    // SQLite would take an empty file for a new database, and delete its log.
    if (file->read_at(0, header) < header.size())
        throw Failure{Failure::Kind::damaged,
                      fmt::format("the store {} is damaged: it is cut short", path.native())};
    return header[journal_mode_offset] == 1 && big_endian_word(header, user_version_offset) == 1;
}

std::optional<Failure> migrate(const LockFile& locks) {
    const Path folder = locks.file().path().parent_path();
    const std::optional<Turn> turn = turn_to_migrate(locks, folder);
    if (!turn) return std::nullopt;
    try {
        roll_back(folder);
        Database old{Store::database_path(folder), Database::Mode::read};
        old.set_patience(locks.patience());
        old.execute("BEGIN");
        check_format(old);
        const std::int64_t pages = old.number("PRAGMA page_count") - old.number("PRAGMA freelist_count");
        if (std::cmp_greater(pages * page_bytes_of_format_1 + log_reserve,
                             std::filesystem::space(folder).available))
            throw Failure::from_errno(ENOSPC, "copy", old.path());
        rebuild(old, draft_path(folder));
        swap_in(locks, draft_path(folder), Content::same);
    } catch (const Failure& failure) {
        if (failure.kind() != Failure::Kind::disk_full && failure.kind() != Failure::Kind::damaged) throw;
        return Failure{
            failure.kind(),
            fmt::format("a store of format 1 can only be read until it is migrated: {}", failure.what())};
    }
    return std::nullopt;
}

bool has_hot_journal(const Path& folder) {
    const auto journal = File::open(journal_path(Store::database_path(folder)), File::Access::read);
    std::array<char, 1> first{};
    return journal && journal->read_at(0, first) == 1 && first[0] != 0 && !is_torn(*journal);
}

Path copy_rolled_back(const Path& folder, const Path& scratch) {
    Path copy = Store::database_path(scratch);
    copy_content(*open_beside_sqlite(Store::database_path(folder)), copy);
    if (const auto journal = File::open(journal_path(Store::database_path(folder)), File::Access::read))
        copy_content(*journal, journal_path(copy));
    roll_back(scratch);
    return copy;
}

}  // namespace qm::storage

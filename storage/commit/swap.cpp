#include "storage/commit/swap.h"

#include <cerrno>

#include "storage/store.h"

namespace qm::storage {
namespace {

void take_place(const Path& folder) {
    const Path database = Store::database_path(folder);
    for (const Path& companion : {log_path(database), index_path(database), journal_path(database)})
        remove_file(companion);
    sync_folder(folder);
    move_durably(next_path(folder), database);
}

}  // namespace

Path log_path(const Path& database) {
    return database.native() + "-wal";
}

Path index_path(const Path& database) {
    return database.native() + "-shm";
}

Path journal_path(const Path& database) {
    return database.native() + "-journal";
}

Path draft_path(const Path& folder) {
    return folder / "store.new";
}

Path next_path(const Path& folder) {
    return folder / "store.next";
}

void swap_in(const LockFile& locks, const Path& fresh, Content content) {
    const Path folder = locks.file().path().parent_path();
    const ByteLock names = locks.lock_names(ByteLock::Kind::sole);
    const Generation old = locks.marks().generation;
    locks.start_generation({old.file + 1, old.content + (content == Content::other ? 1 : 0)});
    if (!move_durably(fresh, next_path(folder))) throw Failure::from_errno(errno, "move", fresh);
    take_place(folder);
}

void finish_swap(const LockFile& locks) {
    const Path folder = locks.file().path().parent_path();
    const ByteLock names = locks.lock_names(ByteLock::Kind::sole);
    if (!file_status(next_path(folder))) return;
    sync_folder(folder);
    take_place(folder);
}

}  // namespace qm::storage

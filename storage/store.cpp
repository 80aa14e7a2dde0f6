#include "storage/store.h"

#include "storage/claim_board.h"
#include "storage/commit/hold.h"
#include "storage/commit/swap.h"
#include "storage/sql/schema.h"

namespace qm::storage {

void Store::create(const Path& folder) {
    // SQLite would apply the umask to a file of its own making.
    File::open_or_create(database_path(folder));
    const Store store{folder};
    store.locks().start_generation({});
    ClaimBoard{store.locks().file()}.reserve();
    Database database{database_path(folder)};
    begin_draft(database, FileKind::store);
    finish_draft(database, FileKind::store);
}

bool Store::exists(const Path& folder) {
    return file_status(database_path(folder)) || file_status(next_path(folder));
}

void Store::fold_log(const Path& folder) {
    const Path path = database_path(folder);
    if (Database database{path}; database.number("PRAGMA wal_checkpoint(FULL)") != 0) database.busy();
    remove_file(log_path(path));
    remove_file(index_path(path));
}

bool Store::publish(const DraftFolder& draft, const Path& target) {
    // With no log, the first commit syncs the folder's new name, even if this process dies before it can.
    fold_log(draft.path());
    if (!draft.publish(target)) return false;
    make_log(target);
    return true;
}

void Store::make_log(const Path& folder) {
    try {
        Store{folder}.shorten_log();
    } catch (const Failure&) {
        return;  // The first commit does it instead.
    }
}

Store::Store(Path folder, Duration patience)
    : folder_(std::move(folder)), locks_(std::make_unique<LockFile>(folder_, patience)) {}

Store::~Store() {
    try {
        if (opened_ && opened_->log && opened_->log->needs_shortening()) shorten_log();
    } catch (const std::exception&) {
        return;  // The next writer does it.
    }
}

Path Store::database_path(const Path& folder) {
    return folder / "store.db";
}

Path Store::path_to_watch(const Path& folder) {
    return folder / "lock";
}

bool Store::read_only() {
    return locks_->read_only() || open().read_only;
}

void Store::sync(std::int64_t commit) {
    if (commit <= synced_) return;
    try {
        Hold hold{*this, Access::read};
        hold.sync(std::min(commit, hold.latest()));
    } catch (const Failure& failure) {
        fail_to_sync(failure);
    }
}

void Store::fail_to_sync(const Failure& cause) const {
    if (committed_ <= synced_ || cause.kind() == Failure::Kind::unsynced) throw Failure{cause};
    throw Failure{
        Failure::Kind::unsynced,
        std::string{cause.what()} + ", so the last change may be stored, or a power cut may take it back"};
}

void Store::shorten_log() {
    if (OpenStore& opened = open(); opened.log) opened.log->shorten_next();
    // Only a commit writes the log's new header. One that changes nothing needs no sync.
    Hold{*this, Access::write}.force_commit(Reserve::usable);
}

Turn Store::forwarding_turn(Duration patience) const {
    return locks_->forwarding_turn(patience);
}

OpenStore& Store::open() {
    if (opened_) return *opened_;
    auto opened = OpenStore::open(*locks_, unmigrated_);
    if (content_.value_or(opened->generation.content) != opened->generation.content)
        throw Failure{
            Failure::Kind::replaced,
            folder_.native() + " was restored from a backup, or salvaged, while this command was using it"};
    content_ = opened->generation.content;
    return *(opened_ = std::move(opened));
}

}  // namespace qm::storage

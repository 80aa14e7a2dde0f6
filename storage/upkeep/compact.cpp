#include "storage/commit/hold.h"
#include "storage/commit/swap.h"
#include "storage/upkeep/rebuild.h"
#include "storage/upkeep/verify.h"

namespace qm::storage {

Compaction compact(Store& store) {
    const auto size = [&] { return file_status(store.database_path()).value_or(FileStatus{}).size; };
    // So that the old database is whole without its log, for whoever finds it after a crash.
    store.shorten_log();
    const Hold hold{store, Access::write};
    // A damaged index can hide rows.
    require_sound(hold.database(), inspect(hold.database()));
    const std::uint64_t before = size();
    rebuild(hold.database(), draft_path(store.folder()));
    swap_in(store.locks(), draft_path(store.folder()), Content::same);
    return {before, size()};
}

}  // namespace qm::storage

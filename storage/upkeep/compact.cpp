#include <unistd.h>

#include "storage/upkeep/copy.h"
#include "storage/upkeep/hold.h"
#include "storage/upkeep/verify.h"

namespace qm::storage {

Compaction compact(Store& store) {
    const auto size = [&] { return file_status(store.database_path()).value_or(FileStatus{}).size; };
    // One that a crash leaves behind is replaced by the next compaction.
    const Path fresh = store.folder() / "store.new";
    Hold hold{store};
    Database& database = hold.read();
    // Damage can make live bodies look removed.
    require_sound(database, inspect(database));
    const std::uint64_t before = size();
    try {
        rebuild(database, fresh);
        hold.replace_database(fresh, Hold::Content::same);
    } catch (const std::exception&) {
        ::unlink(fresh.c_str());
        throw;
    }
    return {before, size()};
}

}  // namespace qm::storage

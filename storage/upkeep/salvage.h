#pragma once

#include "storage/commit/lock_file.h"
#include "storage/store.h"
#include "storage/upkeep/rebuild.h"

namespace qm::storage {

/// Makes a sound store of all that can be read of a damaged one. Writers wait until it is done.
class Salvage {
public:
    /// Builds the new store in an empty folder, on the same file system. The damaged one is not changed.
    Salvage(Store& damaged, const Path& folder);

    [[nodiscard]] const Losses& losses() const { return losses_; }
    /// Pages of tables and indexes. Records and lanes that were on them cannot even be named.
    [[nodiscard]] std::uint64_t unreadable_pages() const { return unreadable_pages_; }
    /// Commits that were once on the disk, and of which nothing is left.
    [[nodiscard]] std::uint64_t lost_commits() const { return lost_commits_; }

    /// Puts the new store, which nobody may have open, in the place of the damaged one, as a restore does.
    /// That one's files go to the new folder `keep`.
    void replace_damaged(const Path& keep);

private:
    Store& damaged_;
    Path folder_;
    std::optional<Turn> turn_;
    Losses losses_;
    std::uint64_t unreadable_pages_ = 0;
    std::uint64_t lost_commits_ = 0;
};

}  // namespace qm::storage

#pragma once

#include <filesystem>
#include <vector>

#include "libqm/state/repository.h"

// To send a change to each member of a large cluster would cost a commit on each. So a full repository writes
// one file for the partial repositories of its own home, and each takes in what is new when it next looks at
// its clusters. A snapshot does so too, and forgets it, so nobody ever sees a member that is behind.

namespace qm {

std::filesystem::path bulletins_folder(const Home& home);

/// Whether a bulletin tells of the member. News of a full repository, or of one that has gone, calls for more
/// than storing it, and goes by channel.
bool belongs_in_bulletin(const Member& member);

/// Replaces the bulletin of `own`, a full repository, durably. Returns false if it cannot be written. It
/// holds only what other managers have said of themselves, and so stays true if the transaction is undone.
bool post_bulletin(Transaction& tx, const Member& own, const std::vector<Member>& members);

/// Call it before reading what is known of other members. Only a transaction's first call does anything.
void read_bulletins(Transaction& tx);

}  // namespace qm

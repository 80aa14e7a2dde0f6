#pragma once

#include "libqm/manager/home.h"
#include "libqm/relay/piece.h"

// What a broker delivers is untrusted. It can only become a file no larger than a packet, in the spool folder
// of a manager that the caller names, under a name that is made here from numbers.

namespace qm {

/// Adds a piece to its file, and returns whether that is now whole, and so in the manager's folder. Pieces
/// may come in any order, more than once, and to different runs of the relay. The oldest unfinished files are
/// dropped when there are too many: their senders will send them again.
bool receive_piece(const Home& home, std::string_view manager, const Piece& piece);

/// Whether so much waits in the manager's folder that no more should be fetched for it.
bool inbox_is_full(const Home& home, std::string_view manager);

}  // namespace qm

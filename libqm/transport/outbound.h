#pragma once

#include "libqm/state/link.h"

// What acknowledgements and recalls do to the sending end of a channel.

namespace qm {

/// Whether the link has as much unacknowledged as it may. That bounds what a silent peer leaves in the spool,
/// and what one that refuses is sent in vain.
bool window_is_full(const Outbound& link);

/// Applies an acknowledgement from the link's peer: removes what was accepted, and frees the rest if the
/// epoch is closed. Returns how many messages it shows to be newly dead-lettered.
std::uint64_t apply_receipt(Transaction& tx, Outbound& link, std::uint64_t epoch, const Receipt& receipt);

/// Asks for the messages in flight back. They are free once the peer has answered.
void recall(Transaction& tx, Outbound& link);

/// Ends the epoch, and puts the messages in flight back at the head of the transmission queue. Unless the
/// receiver has closed the epoch, they may arrive twice.
void release(Transaction& tx, Outbound& link);

/// Stops the link until RESET CHANNEL.
void mark_diverged(Transaction& tx, Outbound& link, std::string_view why);

}  // namespace qm

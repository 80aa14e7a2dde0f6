#pragma once

#include <vector>

#include "libqm/transport/packet.h"

// A manager that has rotated its key names its former ones in every packet. That tells it from a manager that
// was created anew, so its peers carry each channel's state over to the new key, and nothing is lost or
// repeated. The claim counts only in a packet that is sealed with the key that the peer trusts now.

namespace qm {

/// The manager's former public keys, the latest first.
std::vector<Key> former_keys(Transaction& tx);
void add_former_key(Transaction& tx, const Key& key);

/// The receiving end for the packet's sender, or a new one.
Inbound load_inbound(Transaction& tx, const Envelope& envelope, const Key& sender);

/// For an acknowledgement that the link's peer has sealed with another key than the link knows. Returns
/// whether it is the same manager, and so the acknowledgement counts.
bool follow_new_key(Transaction& tx, Outbound& link, const Envelope& envelope, const Key& sender);

/// For a link with messages in flight when this manager rotates its key. They go again only once the peer has
/// said which it lacks, since one that takes this for a new manager would accept them all a second time.
void recall_for_rotation(Transaction& tx, Outbound& link);
/// Stalls the link, and returns true, if the acknowledgement answers such a recall and is from such a peer.
bool stall_if_rotation_unheeded(Transaction& tx, Outbound& link, const Envelope& envelope);

/// What a link with messages in flight says while its peer has a key that it has not explained.
Error unexplained_key(const Outbound& link, std::string_view manager);

}  // namespace qm

#pragma once

#include <string>
#include <string_view>

#include "libqm/objects/object.h"
#include "libqm/state/channel_mode.h"

// The operator's verbs for a channel. They change state only: call `Connection::forward_change` after the
// commit. Each throws Error (2540) for an unknown channel, before changing anything.

namespace qm {

class Manager;
class Transaction;

/// START CHANNEL. Returns false if it was a sender and running already. Throws Error if a sender's
/// transmission queue is missing or unfit, or another started channel serves it (2042).
bool start_channel(Transaction& tx, std::string_view channel);
/// False only if the channel has nothing to send or to take in, so that starting it moves no message.
bool may_have_work(Transaction& tx, std::string_view channel);
/// STOP CHANNEL, to `stopped` or `inactive`. Returns false if it was in that state already.
bool stop_channel(Transaction& tx, std::string_view channel, ChannelMode mode);

/// RESET CHANNEL: recalls what is in flight, and lets a sender go on after it or its peer lost its state.
/// Returns a note for the operator, if there is something to know.
std::string reset_channel(Transaction& tx, std::string_view channel);

enum class Resolution { commit, backout };
/// RESOLVE CHANNEL. BACKOUT frees the messages in flight without the peer's word, so they may arrive twice.
/// COMMIT asks the peer what it has, and discards nothing. Returns a note for the operator.
std::string resolve_channel(Transaction& tx, std::string_view channel, Resolution resolution);

/// PING CHANNEL: throws the Error that would stall the sender. It reads the peer, so no transaction may be
/// open. Returns a note if the peer is on another host and could not be checked.
std::string ping_channel(Manager& manager, std::string_view channel);

/// For a restore: holds each sender that has messages, which may have been delivered since the backup, until
/// RESET CHANNEL.
void note_restore(Transaction& tx);

/// For `delete_object`: throws Error (2042) if the channel has messages in flight, else forgets its mode.
void forget_channel(Transaction& tx, const Object& channel);

}  // namespace qm

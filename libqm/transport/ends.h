#pragma once

#include <vector>

#include "libqm/base/error.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/state/channel_mode.h"

// The two ends of a channel, as their definitions and modes make them.

namespace qm {

struct Sender {
    std::string channel;
    ObjectType type = ObjectType::sender;
    /// Where its messages wait.
    Lane lane;
    std::string connection;
    /// The manager at the other end, if that is known without resolving `connection`.
    std::string peer;
    /// Whether that is a full repository of the channel's cluster.
    bool to_repository = false;
    /// Whether it is started, or started by its transmission queue's trigger.
    bool running = false;
    bool stopped = false;
    bool uses_dead_letter_queue = true;
    std::size_t max_length = 0;
    /// How long it waits for an answer, and after a refusal.
    Duration retry_interval{0};
};

bool is_sender(ObjectType type);
bool is_receiver(ObjectType type);

Sender describe_sender(Transaction& tx, const Object& channel);
/// `sound` leaves out the cluster senders that have neither messages nor trouble, as there may be very many.
/// It also goes past damaged definitions, so that they hold up no other channel.
/// `busy` leaves out, besides, the senders whose transmission queues are not on the manager's `Agenda`.
enum class Senders { all, sound, busy };

/// The sending channels but the SYSTEM patterns, with the cluster senders last.
std::vector<Sender> list_senders(Transaction& tx, Senders which = Senders::all);
/// Only those whose XMITQ is `queue`, unless that is empty.
std::vector<Sender> list_senders(Transaction& tx, std::string_view queue);

/// Whether a message on its transmission queue would start it.
bool is_triggered(Transaction& tx, const Sender& sender);
/// Why a server channel leads nowhere yet, if it does not.
std::optional<Error> uncalled_server(const Sender& sender);
/// Why nothing takes messages from a lane that none of `senders` is running for.
Error no_running_sender(Transaction& tx, const std::vector<Sender>& senders, const Lane& lane);
/// Why the sender cannot read its transmission queue, if it cannot.
std::optional<Error> check_transmission_queue(Transaction& tx, const Sender& sender);

struct Receiver {
    bool uses_dead_letter_queue = true;
    std::size_t max_length = 0;
    /// How long it waits for a full or inhibited queue: MRRTY times MRTMR.
    Duration patience{0};
    bool clustered = false;
};

/// Throws Error if the manager or the channel takes no messages now.
Receiver open_receiver(Transaction& tx, std::string_view channel);

/// The cause for a message that is longer than `limit`, the channel's MAXMSGL.
Error too_long_for_channel(std::string_view channel, std::size_t limit);

}  // namespace qm

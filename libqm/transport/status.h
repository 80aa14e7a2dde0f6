#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/objects/object.h"
#include "libqm/state/channel_mode.h"

namespace qm {

class Home;
class Manager;
class Transaction;

struct ChannelStatus {
    std::string channel;
    ObjectType type = ObjectType::sender;
    ChannelState state = ChannelState::inactive;
    std::string connection;
    /// The manager at the other end, where it is known.
    std::string peer;
    std::string transmission_queue;
    /// Messages not yet sent.
    std::uint64_t backlog = 0;
    /// Messages sent and not yet acknowledged.
    std::uint64_t unacknowledged = 0;
    /// When the message at the head of the line was put. Not set: none waits.
    Time oldest;
    /// Messages, bytes and packets that have crossed, ever.
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    std::uint64_t packets = 0;
    /// Those that expired at this end: on its transmission queue, or as they arrived.
    std::uint64_t expired = 0;
    Time started;
    Time last_message;
    /// Why it is paused or retrying.
    std::optional<Error> trouble;

    /// Whether it is in trouble, or has messages and does not run.
    [[nodiscard]] bool has_stalled() const {
        return trouble || (state != ChannelState::running && backlog + unacknowledged > 0);
    }
};

/// Every sending and receiving channel, in name order. A receiver has one entry for each sender it has heard.
std::vector<ChannelStatus> channel_statuses(Transaction& tx);
std::vector<ChannelStatus> channel_statuses(Manager& manager);
/// The entries of one channel. Outside clusters, the cost does not grow with the other channels.
std::vector<ChannelStatus> statuses_of_channel(Transaction& tx, std::string_view name);

/// A spool file that could not be used. The file itself is gone if newer ones have taken its room.
struct SetAsideFile {
    std::string path;
    Time time;
    std::string reason;
};
/// Oldest first.
std::vector<SetAsideFile> set_aside_files(const Home& home, std::string_view manager);

}  // namespace qm

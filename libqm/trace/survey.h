#pragma once

#include <vector>

#include "libqm/manager/home.h"
#include "libqm/queues/selection.h"
#include "libqm/trace/story.h"
#include "libqm/transport/status.h"
#include "storage/model/descriptor.h"

// Looking over the managers of a home. Nothing here moves a message or runs a channel.

namespace qm {

/// A place where a message is.
struct Sighting {
    enum class State {
        queued,
        waiting,    ///< On a transmission queue.
        in_flight,  ///< Sent, and not yet acknowledged. The next manager may have it too.
        dead_lettered,
        archived,  ///< Kept beside the queue, outside its depth.
    };

    MessageId id;
    std::string manager;
    std::string queue;
    State state = State::queued;
    /// The channel that has it, or that it waits for, if any.
    std::string channel;
    /// Where it is going, or was going when it was dead-lettered.
    std::optional<Address> destination;
    /// Why it waits, or was dead-lettered.
    std::optional<Error> cause;
};
/// The name of the enumerator.
std::string_view to_string(Sighting::State state);

struct Search {
    std::vector<std::string> managers;
    Selection selection;
    /// Whether `found` is given each message's story.
    bool with_stories = true;
    /// Hears of each place where a selected message is.
    std::function<void(const Sighting&, const Story&)> found;
    /// If the selection is ids alone: hears of each of those messages that is nowhere now, but has a story.
    std::function<void(const MessageId&, const Story&)> gone;
};

/// Returns why each manager, queue or audit trail that could not be searched was not.
std::vector<Error> find_messages(const Home& home, const Search& search);

struct Topology {
    struct Node {
        std::string name;
        /// "ended", "unreadable", "elsewhere" or "unknown CONNAME"; empty for a running manager.
        std::string condition;
    };
    struct Membership {
        std::string manager;
        std::string cluster;
        bool repository = false;
        bool suspended = false;
    };
    struct Link {
        std::string from;
        std::string to;
        ChannelStatus status;
    };

    std::vector<Node> managers;
    std::vector<Membership> memberships;
    /// Every sender, apart from the automatic ones that have never run.
    std::vector<Link> links;
};
/// The named managers, and those that they know of.
Topology survey_topology(const Home& home, const std::vector<std::string>& managers);

}  // namespace qm

#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/manager/home.h"
#include "libqm/queues/id_set.h"

// What has happened to a message. Its put and its failures are in its descriptor, and what operators did to
// it is in the audit trails of the managers on which they did it.

namespace qm {

struct StoryEvent {
    Time time;
    /// "put", "fail", "refuse", or an audit entry's action.
    std::string action;
    /// Empty for a failure, which nobody chose.
    std::string user;
    std::string program;
    /// For an audit entry: the queue, and its manager.
    Address place;
    std::string detail;
    std::string selection;
    /// For a failure or a refusal: why, and where it was going.
    std::optional<Reason> reason;
    Address destination;
};

/// Oldest first.
using Story = std::vector<StoryEvent>;
using Stories = std::map<MessageId, Story>;

/// Adds what the descriptor tells, unless the story has it.
void add_to_story(Story& story, const Descriptor& descriptor);

/// Adds what the managers' audit trails say about the messages with these ids, and gives a story to any that
/// has none yet. Why a trail could not be read is added to `gaps`.
void add_audited(Stories& stories, const IdSet& ids, const Home& home,
                 const std::vector<std::string>& managers, std::vector<Error>& gaps);

}  // namespace qm

#pragma once

#include <cstdint>
#include <string>

#include "storage/model/batch.h"

namespace qm::storage {

/// An ordered set of messages. A queue is one or more lanes; most have only the ready one, with no tag.
struct Lane {
    /// The values are stored, and give the order in which a queue's lanes are listed.
    enum class Kind {
        sent = 0,    ///< Handed to a channel and not yet acknowledged: counted and browsable, but not free.
        ready = 1,   ///< Free to be taken.
        hidden = 2,  ///< Kept outside the queue's depth, and never expired.
        staged = 3,  ///< Part of an unfinished atomic put: see `Staging`.
    };

    std::string queue;
    Kind kind = Kind::ready;
    /// Tells apart a queue's lanes of one kind.
    std::string tag;

    auto operator<=>(const Lane&) const = default;
};

/// How a lane orders what is appended to it.
enum class Order { priority, arrival };

/// What has become of a lane's messages.
struct LaneHistory {
    /// When a message was last appended, and when one was last taken out. Not set: never.
    Time last_put;
    Time last_get;
    /// How many have been discarded as expired.
    std::int64_t expired = 0;
    /// The number of the last commit that added or changed a message.
    std::int64_t last_addition = 0;
    /// Whether it has taken a message with a dead-letter header since it was last empty.
    bool holds_dead_letters = false;
    /// Since it was last empty: the latest put time that it has taken, and the earliest that has come after a
    /// later one. They tell when the oldest message may not be at the front.
    Time newest_put;
    Time oldest_latecomer;

    void note_empty() {
        holds_dead_letters = false;
        newest_put = oldest_latecomer = {};
    }

    static void fields(auto& field) {
        field(1, &LaneHistory::last_put);
        field(2, &LaneHistory::last_get);
        field(3, &LaneHistory::expired);
        field(4, &LaneHistory::last_addition);
        field(5, &LaneHistory::holds_dead_letters);
        field(6, &LaneHistory::newest_put);
        field(7, &LaneHistory::oldest_latecomer);
    }
};

struct LaneState {
    Lane lane;
    std::uint64_t depth = 0;
    /// The arrival number of the next message to be appended.
    std::int64_t horizon = 0;
    /// Nothing here expires earlier. Not set: nothing expires.
    Time earliest_expiry;
    /// How many messages have ever been appended.
    std::int64_t appended = 0;
    LaneHistory history;
};

/// What a pass over a whole lane has met, so that one which comes up short is noticed. For storage alone.
struct PassCount {
    std::int64_t lane = 0;
    std::int64_t horizon = 0;
    /// How many messages the lane had ever held when the pass began, less those that it has met.
    std::int64_t unmet = 0;
    std::int64_t front = 0;
    Position position = 0;
};

/// A place in a lane from which to read. It stays valid between transactions.
struct Cursor {
    Lane lane;
    /// Leaves out what arrived at or after this: see `LaneState::horizon`.
    std::int64_t horizon = INT64_MAX;
    /// Leaves out what arrived before this. Neither bound applies to what was prepended.
    std::int64_t floor = 0;
    /// Leaves out what a consumer has claimed.
    bool unclaimed_only = false;
    /// Hints that let an index pass over batches without this id. The reader must still check.
    std::optional<MessageId> id;
    std::optional<MessageId> correl_id;
    Position position = 0;
    std::optional<PassCount> count;
};

}  // namespace qm::storage

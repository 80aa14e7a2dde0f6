#pragma once

#include <vector>

#include "libqm/mqi/session.h"

// Which message an MQGET is for.
namespace qm::mqi {

inline constexpr MQLONG browse_options =
    MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT | MQGMO_BROWSE_MSG_UNDER_CURSOR;
inline constexpr MQLONG cursor_options = MQGMO_MSG_UNDER_CURSOR | MQGMO_BROWSE_MSG_UNDER_CURSOR;

/// The message that the handle's state and the options lead to, with its body: one batch of one message or,
/// for MQGMO_COMPLETE_MSG, one for each of its segments. Empty if there is none.
std::vector<Batch> find_message(Transaction& tx, const Handle& handle, const MQMD& wanted,
                                const MQGMO& options);

/// A put of the connection's own unit of work, if the get is part of that unit, and takes it before what
/// `find_message` has `found`.
std::optional<Unit::OwnPut> find_own_put(Transaction& tx, const Unit& unit, const Object& queue,
                                         const Handle& handle, const MQMD& wanted, const MQGMO& options,
                                         const std::vector<Batch>& found);

/// Notes that a unit of work has taken this message, so that its next get can start after it.
void note_taken(Transaction& tx, Handle& handle, const Batch& message, const MQMD& wanted,
                const MQGMO& options);

/// What MQMO_MATCH_MSG_TOKEN finds the message by.
void set_token(MQBYTE16& token, const Batch& message);

}  // namespace qm::mqi

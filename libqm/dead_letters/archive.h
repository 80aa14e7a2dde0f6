#pragma once

#include "libqm/dead_letters/failed_messages.h"
#include "libqm/delivery/move.h"

// Setting failed messages aside, bringing them back, and ending them.

namespace qm {

class Getter;

/// Moves unresolved messages to their queue's archive, where their expiry is suspended.
MoveTally archive(const FailedMessages& messages, const Pace& pace);
/// Puts archived messages back on their queue, with the time to live that they had left.
MoveTally restore(const FailedMessages& messages, const Pace& pace);
/// What `restore` would do now. It changes nothing.
MoveTally plan_restore(const FailedMessages& messages);
/// The original of an edit has the id of the message that replaced it, so a restore takes one kind or the
/// other.
enum class Versions { current, originals };
Selection only(Versions versions, Selection selection);
/// Throws Error (refused) if restoring these originals would leave two versions of a message to be retried.
void require_sole_versions(const FailedMessages& originals);
/// Removes unresolved or archived messages for good.
MoveTally discard(const FailedMessages& messages, const Pace& pace);

/// Gives the one message that `getter` has claimed a new body, at the back of its queue, and archives the
/// original. Both keep the id and the history. Throws Error, changing nothing, if the queue refuses it.
void replace_body(Getter& getter, std::string body);
/// Throws what that would for a body of this length.
void check_new_body(const FailedMessages& messages, std::size_t length);

}  // namespace qm

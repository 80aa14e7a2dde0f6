#pragma once

#include <string_view>

#include "libqm/messages/unit_of_work.h"

// What a consumer makes of a message. Put in the unit of work that also takes the message, it exists exactly
// once, however often the consumer runs or dies.
//
// `seen` is the message as the consumer saw it, which gives the result its format. Each call throws as
// `UnitOfWork::put` does.

namespace qm {

/// Puts a reply by IBM MQ's rules. One that its queue refuses is dead-lettered.
void put_reply(UnitOfWork& unit, const Message& seen, std::string_view body);

/// Puts the message's successor. It keeps the id and what the sender chose, so that a later stage can still
/// reply, and it leaves the history of failures behind.
void put_successor(UnitOfWork& unit, const Message& seen, std::string_view body, const Address& destination);

}  // namespace qm

#pragma once

#include "libqm/queues/message.h"

namespace qm::cli {

/// How amqsbcg shows message properties.
enum class PropertyView { in_rfh2, listed, hidden };

/// Prints a message as IBM's amqsbcg does. `number` counts from 1.
void print_listing(const Message& message, std::uint64_t number, PropertyView view);

}  // namespace qm::cli

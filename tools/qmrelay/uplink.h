#pragma once

#include <stop_token>

#include "libqm/relay/outbox.h"
#include "tools/qmrelay/broker.h"

namespace qm::cli {

/// Publishes what waits in the outbox, or some of it if a stop is requested. If the stream will take no more,
/// it returns why, and the rest waits in the spool.
std::optional<Error> send_outbox(const Broker& broker, Outbox& outbox, const std::stop_token& stop = {});

}  // namespace qm::cli

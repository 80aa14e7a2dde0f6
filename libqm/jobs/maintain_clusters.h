#pragma once

#include "libqm/manager/manager.h"

namespace qm {

/// The forwarder's part in a manager's clusters: it advertises changed definitions, queues cluster updates,
/// finishes leaving, and reallocates the messages of failed channels. Returns whether it has left new work
/// for channels. The caller holds the manager's forwarding turn.
bool maintain_clusters(Manager& manager);

}  // namespace qm

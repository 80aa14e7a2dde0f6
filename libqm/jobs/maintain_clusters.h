#pragma once

#include "libqm/manager/manager.h"

namespace qm {

/// The forwarder's part in a manager's clusters: it advertises changed definitions, queues cluster updates,
/// finishes leaving, and reallocates the messages of failed channels. Returns whether it has left new work
/// for channels. The caller holds the manager's forwarding turn.
///
/// `after_change` also looks for members that lack news, as one that read bulletins may have left the home.
bool maintain_clusters(Manager& manager, bool after_change = false);

}  // namespace qm

#pragma once

#include <string>

#include "libqm/manager/manager.h"

namespace qm {

/// A cluster channel whose messages are going nowhere.
struct Stranded {
    std::string channel;
    /// No member has the channel any more, so even one that is failing is a better place.
    bool abandoned = false;
};

/// Gives the channel's waiting messages to channels that work: those that are not bound to another instance,
/// and the rest only to another channel to the same manager. Messages in flight may have been delivered, and
/// are never touched.
void reallocate(Manager& manager, const Stranded& stranded);

}  // namespace qm

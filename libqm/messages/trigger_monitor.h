#pragma once

#include "libqm/formats/trigger_message.h"
#include "libqm/messages/get.h"

namespace qm {

/// Takes the trigger messages on an initiation queue, one at a time. Each stays there until it is settled, so
/// one whose monitor dies is taken again.
class TriggerMonitor {
public:
    /// With no `wait`, it deals with what is due and then ends. Throws Error as `Getter` does.
    TriggerMonitor(Manager& manager, std::string_view queue, Duration wait, std::function<bool()> cancelled);

    /// Claims the next message. False if there is none.
    bool next();
    /// What the claimed message asks for. The program and its settings come from the PROCESS definition and
    /// never from the message, so the right to put on the queue is no right to run commands. Throws Error if
    /// it is no trigger message, or names no process with a program.
    [[nodiscard]] TriggerMessage trigger() const;
    /// Removes the message.
    void settle() { getter_.settle(); }
    /// Moves it to the dead-letter queue, and returns that queue's name. With none, a trigger message is
    /// dropped, as the messages that it told of are still on their queue. Any other stays, and is passed
    /// over.
    std::string reject(const Error& cause);

private:
    Manager& manager_;
    Getter getter_;
    const Chunk* claimed_ = nullptr;
};

/// MQFB_APPL_CANNOT_BE_STARTED
inline constexpr Reason program_cannot_be_started{265};

}  // namespace qm

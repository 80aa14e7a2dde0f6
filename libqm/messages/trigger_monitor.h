#pragma once

#include <map>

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
    /// over. So is a trigger message dropped while the last one like it lies on the dead-letter queue: a
    /// program that always fails would fill that.
    std::string reject(const Error& cause);

private:
    [[nodiscard]] bool has_dead_twin(Transaction& tx, const std::string& body) const;

    Manager& manager_;
    Getter getter_;
    const Chunk* claimed_ = nullptr;
    /// By body: the queue and the id of the last trigger message that was dead-lettered.
    std::map<std::string, std::pair<std::string, MessageId>> dead_;
};

/// MQFB_APPL_CANNOT_BE_STARTED
inline constexpr Reason program_cannot_be_started{265};

}  // namespace qm

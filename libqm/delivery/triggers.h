#pragma once

#include <optional>
#include <string_view>

#include "libqm/formats/trigger_message.h"
#include "libqm/objects/object.h"
#include "storage/model/batch.h"

// Triggering, by IBM MQ's rules: a trigger message goes to a queue's INITQ when messages wait for a program.
//
// No daemon sees a consumer close or die, or a delay run out. So the rules are applied to how the queue
// stands and to what was last done for it. A put applies them in its own commit, and whoever waits on the
// INITQ applies them whenever it looks.

namespace qm {

class Transaction;

/// Whether the local queue's own attributes ask for trigger messages. Channels need none.
bool is_triggered(const Object& queue);
/// What a trigger message says of a process.
TriggerMessage trigger_for(Transaction& tx, const Object& process);

/// For a transaction that has put messages on a triggered queue.
void trigger_after_put(Transaction& tx, std::string_view queue);
/// For a consumer of a triggered queue: if it leaves messages behind, the queue is triggered again.
void note_consumer(Transaction& tx, const Object& queue);
void forget_triggers(Transaction& tx, std::string_view queue);

/// Applies the rules for one consumer of what may be an initiation queue.
class TriggerWatch {
public:
    /// A trigger monitor looks for triggered queues every time. Any other consumer does so once, when it
    /// first waits, and again only if it has found some. With `retries`, a program that has opened its queue
    /// and taken nothing is started again.
    TriggerWatch(bool is_monitor, bool retries) : is_monitor_(is_monitor), retries_(retries) {}

    [[nodiscard]] bool is_active() const { return is_monitor_ || found_some_.value_or(false); }
    /// For `Arrivals::only_for`. Any commit may make a trigger message due.
    [[nodiscard]] std::optional<std::string> awaited(const std::string& queue) const {
        return is_active() ? std::nullopt : std::optional{queue};
    }
    /// Puts the trigger messages that are due. Returns whether it changed anything, so on a snapshot it tells
    /// whether a transaction would.
    bool run(Transaction& tx, std::string_view initiation_queue);
    /// If the first run came only after a trigger message was taken, it would put that one again.
    void before_taking(Transaction& tx, const storage::Batch& message);

private:
    bool is_monitor_;
    bool retries_;
    std::optional<bool> found_some_;
    /// Until the first run, what was done for earlier monitors does not count.
    bool has_run_ = false;
};

}  // namespace qm

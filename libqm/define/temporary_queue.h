#pragma once

#include "libqm/manager/manager.h"
#include "libqm/objects/object.h"
#include "storage/files/register.h"

namespace qm {

class Transaction;

/// A queue that goes when this is destroyed. If the process dies, the next command that reads the manager
/// deletes it.
class TemporaryQueue {
public:
    /// What becomes of the messages that are still on it then.
    enum class Unread { discarded, dead_lettered };

    /// It exists once the transaction commits. `pattern` is as for `create_dynamic_queue`.
    TemporaryQueue(Transaction& tx, const Object& model, std::string_view pattern,
                   Unread unread = Unread::discarded);
    /// Makes a dynamic queue that exists temporary.
    TemporaryQueue(Transaction& tx, Object queue);
    TemporaryQueue(const TemporaryQueue&) = delete;
    TemporaryQueue& operator=(const TemporaryQueue&) = delete;
    /// Hold no transaction, and no claim on its messages.
    ~TemporaryQueue();

    [[nodiscard]] const std::string& name() const { return name_; }

private:
    void own(Transaction& tx, Unread unread);

    Manager& manager_;
    std::string name_;
    std::optional<storage::Register::Entry> life_;
};

/// Deletes those that outlasted their `TemporaryQueue` because a consumer held some of their messages.
void delete_abandoned_queues(Manager& manager) noexcept;

/// Whether a process that had a temporary queue has died. It opens no transaction.
bool has_orphaned_queues(Manager& manager);
/// Deletes any such queues.
void delete_orphaned_queues(Manager& manager);

}  // namespace qm

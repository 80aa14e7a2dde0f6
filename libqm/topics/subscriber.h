#pragma once

#include <string>

#include "libqm/manager/manager.h"
#include "storage/files/lock.h"

namespace qm {

/// A non-durable, managed subscription. It lasts as long as this object; if the process dies, the next
/// command that comes across it deletes it. Read its queue with a `Getter` that does not outlive it.
class Subscriber {
public:
    /// `filter` is a topic string, and may have the wildcards # and +. Throws Error (2503) if the topic
    /// allows no subscriptions.
    Subscriber(Manager& manager, std::string_view filter);
    Subscriber(const Subscriber&) = delete;
    Subscriber& operator=(const Subscriber&) = delete;
    ~Subscriber();

    [[nodiscard]] const std::string& queue() const { return queue_; }

private:
    Manager& manager_;
    std::string queue_;
    std::optional<storage::RangeLock> life_;
};

}  // namespace qm

#pragma once

#include <optional>

#include "libqm/define/temporary_queue.h"
#include "libqm/messages/get.h"

namespace qm {

/// The queue on which a requester waits for replies.
class ReplyQueue {
public:
    /// `name` is a local queue, or a model from which one is made. With no name, it is a temporary queue that
    /// takes any number of replies, of any length. Throws Error.
    ReplyQueue(Manager& manager, std::string_view name);
    /// Replies that are still on a temporary queue are dead-lettered, with a warning.
    ~ReplyQueue();

    /// What a request names as its reply-to queue.
    [[nodiscard]] const Address& address() const { return address_; }
    /// Completes the options for a getter of this queue. Whoever has made a queue needs no right to it.
    [[nodiscard]] GetOptions for_getter(GetOptions options) const;

private:
    Manager& manager_;
    Address address_;
    bool is_dynamic_ = false;
    std::optional<TemporaryQueue> temporary_;
};

}  // namespace qm

#pragma once

#include <optional>
#include <vector>

#include "libqm/messages/put.h"
#include "libqm/messages/reply_queue.h"
#include "tools/common/command.h"
#include "tools/common/message_printer.h"

namespace qm::cli {

/// qmput --wait-reply: makes each message a request, and prints the replies. It must outlive the parse.
class RequestOption {
public:
    Option& add_to(Command& command);
    [[nodiscard]] bool wanted() const { return patience_.has_value(); }

    /// Makes the put's messages requests, with their replies to `replies`. `descriptor` is theirs, unless
    /// they have their own.
    void apply_to(PutOptions& options, const ReplyQueue& replies, const Descriptor& descriptor);
    /// Where messages have descriptors of their own, call this for each, before it is put.
    void note_own_descriptor(const Descriptor& descriptor);
    /// Prints the reply to each request that is stored and not yet answered, in the order of the requests.
    /// Throws Error for the first that has none in time (2033), or that is reported to have failed.
    void print_replies(Manager& manager, const ReplyQueue& replies, MessagePrinter::Form form);

private:
    std::optional<Duration> patience_;
    /// The ids of the stored requests.
    std::vector<MessageId> awaited_;
    /// The correlation id that a request passes on to its reply, in place of its id: for all, or for each.
    std::optional<MessageId> passed_by_all_;
    std::vector<std::optional<MessageId>> passed_by_each_;
    std::size_t answered_ = 0;
};

}  // namespace qm::cli

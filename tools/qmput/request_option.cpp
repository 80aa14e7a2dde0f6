#include "tools/qmput/request_option.h"

#include <fmt/format.h>

#include "libqm/base/report_options.h"
#include "libqm/base/text.h"
#include "libqm/delivery/reporter.h"
#include "libqm/queues/batches.h"
#include "tools/common/handover.h"
#include "tools/common/interrupt.h"

namespace qm::cli {
namespace {

std::optional<MessageId> passed_correl_id(const Descriptor& request) {
    if (!has_option(request, ReportOption::pass_correl_id)) return std::nullopt;
    return request.correl_id;
}

/// The error tells all that such a report does. One with data stays, as it may hold the request's last copy.
void remove_bare_report(Manager& manager, const ReplyQueue& replies, Selection answer) {
    answer.message_test = [](const Message& message) {
        return message.descriptor.message_type == report_message_type && message.body.empty();
    };
    Getter getter{manager, replies.address().queue, replies.for_getter({.selection = std::move(answer)})};
    getter.claim();
    getter.settle();
}

}  // namespace

Option& RequestOption::add_to(Command& command) {
    return command.option(
        "--wait-reply", "TIME", [this](const std::string& text) { patience_ = parse_duration(text); },
        "Put each message as a request, and print its reply. Wait this long for each, on --reply-to or else "
        "on a temporary queue");
}

void RequestOption::apply_to(PutOptions& options, const ReplyQueue& replies, const Descriptor& descriptor) {
    options.replies_to = replies.address();
    passed_by_all_ = passed_correl_id(descriptor);
    options.on_stored = [this, before = std::move(options.on_stored)](const MessageId& id) {
        awaited_.push_back(id);
        if (before) before(id);
    };
}

void RequestOption::note_own_descriptor(const Descriptor& descriptor) {
    if (wanted()) passed_by_each_.push_back(passed_correl_id(descriptor));
}

void RequestOption::print_replies(Manager& manager, const ReplyQueue& replies, MessagePrinter::Form form) {
    MessagePrinter printer{form};
    for (; answered_ < awaited_.size(); ++answered_) {
        const std::string request = awaited_.size() == 1
                                        ? "the request"
                                        : fmt::format("request {} of {}", answered_ + 1, awaited_.size());
        const auto& passed = passed_by_each_.empty() ? passed_by_all_ : passed_by_each_.at(answered_);
        Handover handover;
        const Selection answer{.correl_id = passed.value_or(awaited_[answered_]),
                               .limit = 1,
                               .descriptor_test = std::not_fn(is_progress_report)};
        Getter getter{manager, replies.address().queue,
                      replies.for_getter(handover.prepare({.selection = answer, .wait = *patience_}))};
        std::optional<Reason> failure;
        handover.drain(
            getter, [&](const Message& reply, bool /*like_last*/) { printer.print(reply); },
            [&](const Chunk& chunk) {
                const Descriptor& reply = chunk.batches().front().descriptor;
                if (reply.message_type == report_message_type) failure = Reason{reply.feedback};
                return !failure;
            });
        if (failure) {
            remove_bare_report(manager, replies, answer);
            throw Error{Exit::refused,
                        fmt::format("{} has failed, with the report {}", request, to_string(*failure))};
        }
        if (interrupted()) return;
        if (handover.count() == 0)
            throw Error{Reason::no_msg_available,
                        fmt::format("no reply to {} came in {}", request, to_string(*patience_)),
                        "The request was put, and may yet be carried out. To withdraw one in time, give it "
                        "an --expiry."};
    }
}

}  // namespace qm::cli

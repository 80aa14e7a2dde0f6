#include "libqm/base/report_options.h"
#include "libqm/messages/reply_queue.h"
#include "tools/common/conversion.h"
#include "tools/common/handover.h"
#include "tools/common/interrupt.h"
#include "tools/common/line_feed.h"
#include "tools/common/output.h"
#include "tools/common/sample_messages.h"
#include "tools/common/terminal.h"

using namespace qm;
using namespace qm::cli;
using namespace std::chrono_literals;

namespace {

void print_replies(Manager& manager, const ReplyQueue& replies) {
    Conversion conversion;
    const auto print = [&](const Message& message, bool /*like_last*/) {
        write("response <");
        write_content(conversion.readable(message).body);
        write(">\n");
        if (message.descriptor.message_type == report_message_type)
            println("  report with feedback = {}", message.descriptor.feedback);
    };
    const auto receive = [&](GetOptions options) {
        Handover handover;
        Getter getter{manager, replies.address().queue,
                      replies.for_getter(handover.prepare(std::move(options)))};
        handover.drain(getter, print);
        return handover.count() > 0 && !interrupted();
    };
    // The first reply has longer, as its server may have to be triggered.
    if (receive({.selection = {.limit = 1}, .wait = sample_wait(60s)})) receive({.wait = sample_wait(15s)});
    if (!interrupted()) println("no more replies");
}

void request(Sample& sample, Manager& manager, const std::string& reply_queue) {
    sample.echo("server queue is " + sample.object());
    const ReplyQueue replies{manager, reply_queue};
    {
        Putter putter{manager,
                      {sample.object()},
                      {.application = "amqsreq",
                       .replies_to = replies.address(),
                       .commit_weight = LineFeed::commit_weight()}};
        sample.echo("replies to " + replies.address().queue);
        sample.now_calling(Sample::Call::put);
        putter.describe({.report = parse_report_options("exception-with-data")});
        put_sample_input(sample, manager, putter);
    }
    sample.now_calling(Sample::Call::get);
    print_replies(manager, replies);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"amqsreq", "put each line as a request and print the replies, as IBM's sample does"};
    command
        .describe(
            "Takes the arguments and prints the lines of IBM MQ's amqsreq. It waits a minute for the first "
            "reply and 15 seconds for each other, or QM_GET_WAIT seconds. No line or reply is cut short, and "
            "a failure exits non-zero.")
        .example("Ask a server that amqsech plays", "echo hello | QM_GET_WAIT=1 amqsreq ECHO QM1");
    Sample sample{
        command,
        {.title = "AMQSREQ0", .unable = "unable to open server queue for output", .connect_call = "MQCONN"}};
    std::string reply_queue;
    command
        .option("REPLY_QUEUE", "QUEUE", reply_queue,
                "A local or model queue for the replies. Default: a temporary queue")
        .completes(Completion::queue);
    return sample.run(argc, argv, [&](Manager& manager) { request(sample, manager, reply_queue); });
}

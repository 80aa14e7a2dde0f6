#include "tools/common/interrupt.h"
#include "tools/common/line_feed.h"
#include "tools/common/sample_messages.h"

using namespace qm;
using namespace qm::cli;

namespace {

constexpr std::int64_t open_for_output = 16;
constexpr auto not_open_for_output = static_cast<Reason>(2039);

struct Arguments {
    std::string open_options, close_options, target_manager, dynamic_queue;
};

void open_and_put(Sample& sample, Manager& manager, const Arguments& arguments) {
    sample.echo("target queue is " + sample.object());
    if (!arguments.target_manager.empty()) sample.echo("target queue manager is " + arguments.target_manager);
    if (!arguments.dynamic_queue.empty()) sample.echo("dynamic queue name is " + arguments.dynamic_queue);
    const auto options = sample.mqi_options("open  options", arguments.open_options, open_for_output,
                                            open_for_output | fail_if_quiescing);
    PutOptions put_options{.application = "amqsput", .commit_weight = LineFeed::commit_weight()};
    if (!arguments.dynamic_queue.empty()) put_options.dynamic_queue = arguments.dynamic_queue;
    put_options.cancelled = interrupted;
    Putter putter{manager, {sample.object(), arguments.target_manager}, std::move(put_options)};

    sample.now_calling(Sample::Call::put);
    if ((options & open_for_output) == 0)
        throw Error(not_open_for_output, "the open options lack MQOO_OUTPUT", "The usual options are 8208.");
    put_sample_input(sample, manager, putter);
    sample.mqi_options("close options", arguments.close_options, 0, 0);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"amqsput", "put each line of standard input on a queue, as IBM's sample does"};
    command
        .describe(
            "Takes the arguments and prints the lines of IBM MQ's amqsput. An empty line ends the input only "
            "on a terminal, no line is split, and a failure exits non-zero.")
        .example("Put two messages", "printf 'one\\ntwo\\n' | amqsput ORDERS QM1")
        .example("Put to a queue on another manager", "echo hello | amqsput ORDERS QM1 8208 0 QM2");
    Sample sample{command, {.title = "AMQSPUT0", .unable = "unable to open queue for output"}};
    Arguments arguments;
    command.option("OPEN_OPTIONS", "N", arguments.open_options, "MQOPEN options. Default: 8208");
    command.option("CLOSE_OPTIONS", "N", arguments.close_options, "MQCLOSE options. They have no effect");
    command.option("TARGET_QMGR", "QMGR", arguments.target_manager, "The manager that the queue is on")
        .completes(Completion::manager)
        .may_be_empty();
    command.option("DYNAMIC_QUEUE", "NAME", arguments.dynamic_queue, "The name of a queue made from a model");
    return sample.run(argc, argv, [&](Manager& manager) { open_and_put(sample, manager, arguments); });
}

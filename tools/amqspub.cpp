#include "libqm/objects/topic_string.h"
#include "tools/common/line_feed.h"
#include "tools/common/sample_messages.h"

using namespace qm;
using namespace qm::cli;

namespace {

constexpr std::int64_t retain = 2097152;
constexpr std::int64_t no_syncpoint = 4;

void publish(Sample& sample, Manager& manager, const std::string& put_options) {
    const auto options =
        sample.mqi_options("publish options", put_options, 0, retain | no_syncpoint | fail_if_quiescing);
    sample.echo("target topic is " + sample.object());
    Putter putter{manager,
                  topic_address(sample.object()),
                  {.application = "amqspub",
                   .retain = (options & retain) != 0,
                   .commit_weight = LineFeed::commit_weight()}};
    sample.now_calling(Sample::Call::put);
    put_sample_input(sample, manager, putter);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"amqspub", "publish each line of standard input on a topic, as IBM's sample does"};
    command
        .describe(
            "Takes the arguments and prints the lines of IBM MQ's amqspub. An empty line ends the input only "
            "on a terminal, no line is split, and a failure exits non-zero.")
        .example("Publish a message", "echo goal | amqspub news/sport QM1")
        .example("Publish and retain it", "echo 42 | amqspub price/gold QM1 2097152");
    Sample sample{command,
                  {.title = "AMQSPUBA",
                   .unable = "unable to open topic for publish",
                   .first_argument = "TOPIC",
                   .missing = "topic string"}};
    std::string put_options;
    command.option("PUT_OPTIONS", "N", put_options, "MQPUT options. 2097152 retains the publication");
    return sample.run(argc, argv, [&](Manager& manager) { publish(sample, manager, put_options); });
}

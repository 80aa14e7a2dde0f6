#include "libqm/messages/get.h"
#include "libqm/topics/subscriber.h"
#include "tools/common/conversion.h"
#include "tools/common/handover.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/sample_messages.h"

using namespace qm;
using namespace qm::cli;
using namespace std::chrono_literals;

namespace {

/// MQSO_CREATE, MQSO_MANAGED and MQSO_FAIL_IF_QUIESCING.
constexpr std::int64_t usual_options = 2 | 32 | 8192;

void subscribe(Sample& sample, Manager& manager, const std::string& options) {
    sample.mqi_options("MQSUB SD.Options", options, usual_options, usual_options);
    const Duration wait = sample_wait(30s);
    const auto announce_get = [&] {
        println("Calling MQGET : {} seconds wait time",
                std::chrono::floor<std::chrono::seconds>(wait).count());
    };
    Handover handover;
    GetOptions get_options = handover.prepare({.wait = wait});
    const Subscriber subscriber{manager, sample.object()};
    Getter getter{manager, subscriber.queue(), std::move(get_options)};

    sample.now_calling(Sample::Call::get);
    announce_get();
    Conversion conversion;
    handover.drain(getter, [&](const Message& message, bool /*like_last*/) {
        print_sample_message(conversion.readable(message));
        announce_get();
    });
    if (!interrupted()) println("no more messages");
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"amqssub", "subscribe to a topic and print its publications, as IBM's sample does"};
    command
        .describe(
            "Takes the arguments and prints the lines of IBM MQ's amqssub. The subscription lasts as long as "
            "the command, which ends once no message has come for 30 seconds, or for QM_GET_WAIT seconds. In "
            "the topic string, a level that is # stands for any number of levels, and + for one.")
        .example("Watch a topic and all beneath it", "amqssub 'news/#' QM1")
        .example("Show the retained publications", "QM_GET_WAIT=0 amqssub 'price/+' QM1");
    Sample sample{command,
                  {.title = "AMQSSUBA",
                   .unable = "unable to subscribe to topic",
                   .connect_call = "MQCONN",
                   .first_argument = "TOPIC",
                   .missing = "topic string",
                   .open_call = "MQSUB"}};
    std::string options;
    command.option("SUB_OPTIONS", "N", options, "MQSUB options. They have no effect");
    return sample.run(argc, argv, [&](Manager& manager) { subscribe(sample, manager, options); });
}

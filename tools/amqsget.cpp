#include <algorithm>

#include "libqm/messages/get.h"
#include "libqm/queues/batches.h"
#include "tools/common/conversion.h"
#include "tools/common/handover.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/sample_messages.h"

using namespace qm;
using namespace qm::cli;
using namespace std::chrono_literals;

namespace {

constexpr std::int64_t open_for_input = 1 | 2 | 4;
/// MQOO_INPUT_AS_Q_DEF, MQOO_INPUT_SHARED and MQOO_FAIL_IF_QUIESCING.
constexpr std::int64_t understood_options = 1 | 2 | 8192;
constexpr auto not_open_for_input = static_cast<Reason>(2037);

bool needs_conversion(const Chunk& chunk) {
    return std::ranges::any_of(chunk.batches(),
                               [](const auto& batch) { return Converter::changes(batch.descriptor); });
}

void open_and_get(Sample& sample, Manager& manager, const std::string& open_options) {
    const auto options =
        sample.mqi_options("open  options", open_options, open_for_input, understood_options);
    Handover handover;
    Getter getter{manager, sample.object(), handover.prepare({.wait = sample_wait(15s)})};
    sample.now_calling(Sample::Call::get);
    if ((options & open_for_input) == 0)
        throw Error(not_open_for_input, "the open options lack MQOO_INPUT", "The usual options are 8193.");
    Conversion conversion;
    bool converting = false;
    bool needs_twin = false;
    handover.drain(
        getter,
        [&](const Message& message, bool /*like_last*/) {
            print_sample_message(converting ? conversion.readable(message) : message);
        },
        [&](const Chunk& chunk) {
            converting = needs_conversion(chunk);
            needs_twin = converting && !can_convert();
            return !needs_twin;
        });
    if (needs_twin) sample.continue_in_twin();
    if (!interrupted()) println("no more messages");
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"amqsget", "remove and print the messages on a queue, as IBM's sample does"};
    command
        .describe(
            "Takes the arguments and prints the lines of IBM MQ's amqsget. It ends once no message has come "
            "for 15 seconds, or for QM_GET_WAIT seconds. No body is cut short, and a failure exits non-zero.")
        .example("Drain a queue without waiting", "QM_GET_WAIT=0 amqsget ORDERS QM1");
    Sample sample{command, {.title = "AMQSGET0"}};
    std::string open_options;
    std::string close_options;
    command.option("OPEN_OPTIONS", "N", open_options, "MQOPEN options. Default: 8193");
    command.option("CLOSE_OPTIONS", "N", close_options, "MQCLOSE options. They have no effect");
    return sample.run(argc, argv, [&](Manager& manager) {
        open_and_get(sample, manager, open_options);
        sample.mqi_options("close options", close_options, 0, 0);
    });
}

#include "libqm/base/report_options.h"
#include "libqm/formats/trigger_message.h"
#include "libqm/messages/respond.h"
#include "tools/common/conversion.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/sample.h"
#include "tools/common/terminal.h"

using namespace qm;
using namespace qm::cli;
using namespace std::chrono_literals;

namespace {

constexpr int bad_argument = 99;

/// A datagram that names a reply-to queue is what qmput --reply-to makes.
bool asks_for_reply(const Descriptor& descriptor) {
    return !descriptor.reply_to.queue.empty() && (descriptor.message_type == request_message_type ||
                                                  descriptor.message_type == datagram_message_type);
}

/// `call` is the MQI call that a failure is reported under.
void echo_requests(const TriggerMessage& trigger, const char*& call) {
    Manager manager{Home::from_environment(), trigger.manager};
    call = "MQOPEN (input)";
    Getter getter{manager,
                  trigger.queue,
                  {.wait = sample_wait(5s),
                   .at_once = 1,
                   .cancelled = interrupted,
                   .from_head = true,
                   .is_worker = true}};
    catch_interrupts(5s);
    Conversion conversion;
    while (!interrupted()) {
        call = "MQGET";
        const Chunk& claimed = getter.claim();
        if (claimed.empty()) break;
        const Message message = first_message(claimed);
        write_content(conversion.readable(message).body);
        write(asks_for_reply(message.descriptor) ? "\n" : "\n  -- not a request and discarded\n");
        if (asks_for_reply(message.descriptor)) {
            flush();
            call = "MQPUT1";
            UnitOfWork unit{manager, "amqsech"};
            put_reply(unit, message, message.body);
            unit.take(claimed);
            unit.commit();
        } else {
            flush_durably();
            getter.settle();
        }
    }
    if (!interrupted())
        println("MQGET ended with reason code {}", static_cast<int>(Reason::no_msg_available));
}

int run(const std::vector<std::string>& arguments) {
    println("Sample AMQSECHA start");
    if (arguments.size() > 1) println("Extra input parameters ignored");
    const auto trigger = arguments.empty() ? std::nullopt : TriggerMessage::from_mqtmc2(arguments.front());
    if (!trigger) {
        println("{}", arguments.empty() ? "Missing parameter - start program by MQI trigger"
                                        : "Invalid input trigger message provided");
        return bad_argument;
    }
    int result = 0;
    const char* call = "MQCONN";
    try {
        echo_requests(*trigger, call);
    } catch (const std::exception&) {
        const Error error = current_error();
        println("{} ended with reason code {}", call, sample_reason(error));
        report(error);
        result = sample_status(error);
    }
    println("Sample AMQSECHA end");
    flush();
    end_if_interrupted();
    return result;
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"amqsech", "answer each request with its own body, as IBM's triggered sample does"};
    command
        .describe(
            "Takes the argument and prints the lines of IBM MQ's amqsech. runmqtrm starts it, with the name "
            "of a queue in an MQTMC2. It ends once no message has come for 5 seconds, or for QM_GET_WAIT "
            "seconds.\n\n"
            "Each reply is put in the commit that removes its request. A message that asks for no reply is "
            "printed and removed.")
        .example("Have it started for the requests on a queue",
                 "runmqsc QM1 <<<\"DEFINE PROCESS(ECHO) APPLICID('amqsech')\nDEFINE QLOCAL(ECHO) TRIGGER "
                 "PROCESS(ECHO) INITQ(SYSTEM.DEFAULT.INITIATION.QUEUE)\"")
        .exits(0, "Done")
        .exits(10, "The manager is unknown (2058). Any other failure likewise gives its reason modulo 256")
        .exits(bad_argument, "The argument is missing or wrong")
        .usage_status(bad_argument);
    std::vector<std::string> arguments;
    command.option("MQTMC2", "MQTMC2", arguments, "What a trigger monitor passes");
    return command.action([&] { return run(arguments); }).run(argc, argv);
}

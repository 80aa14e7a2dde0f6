#include "libqm/messages/browse.h"
#include "tools/common/conversion.h"
#include "tools/common/output.h"
#include "tools/common/sample.h"
#include "tools/common/terminal.h"

using namespace qm;
using namespace qm::cli;

namespace {

void open_and_browse(Sample& sample, Manager& manager) {
    Browser browser{manager, sample.object(), {}, Bodies::wanted};
    sample.now_calling(Sample::Call::get);
    Conversion conversion;
    std::uint64_t number = 0;
    for (Chunk chunk = browser.next(); !chunk.empty(); chunk = browser.next())
        chunk.for_each([&](const Message& message) {
            if (++number == 1) println("Messages for {:<48}", browser.queue());
            write(fmt::format("{} <", number));
            write_content(conversion.readable(message).body);
            write(">\n");
        });
    println("no more messages");
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"amqsgbr", "print the messages on a queue and remove none, as IBM's sample does"};
    command
        .describe(
            "Takes the arguments and prints the lines of IBM MQ's amqsgbr. No body is cut short, and a "
            "failure exits non-zero.")
        .example("Browse a queue", "amqsgbr ORDERS QM1");
    Sample sample{command, {.title = "AMQSGBR0 (browse)", .connect_call = "MQCONN", .echoes_manager = true}};
    return sample.run(argc, argv, [&](Manager& manager) { open_and_browse(sample, manager); });
}

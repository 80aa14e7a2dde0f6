#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/sample.h"
#include "tools/dmpmqmsg/job.h"

using namespace qm;
using namespace qm::cli;

namespace {

int run(DumpOptions& options, char** argv) {
    options.settle();
    try {
        DumpJob{options}.run(argv);
        return status(Exit::done);
    } catch (const std::exception&) {
        const Error error = current_error();
        report(error);
        end_if_interrupted();
        return error.reason() == Reason::none ? status(error.exit()) : sample_status(error);
    }
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"dmpmqmsg", "unload, load, copy and move messages, in IBM MQ's dump format"};
    command
        .describe(
            "Takes messages from a queue or a file, and writes them to a queue or a file. It has the options "
            "of IBM MQ's dmpmqmsg, and reads its files, those of qload, and the output of amqsbcg.\n\n"
            "An MQDLH or MQXQH in a loaded message becomes a real header, and is unloaded again byte for "
            "byte. A load is all or nothing unless -t or -D is given. Unloading with -I removes a message "
            "only after the file is synced.")
        .example("Save a queue's messages and leave them there", "dmpmqmsg -m QM1 -i ORDERS -f orders.dump")
        .example("Load a production dead-letter dump, to keep still",
                 "dmpmqmsg -m QM1 -o DLQ -f dlq.dump --no-expiry --no-forward")
        .example("Move those that are over a day old", "dmpmqmsg -m QM1 -I ORDERS -o OLD -T 1:00:00")
        .exits(0, "Done")
        .exits(37, "A queue is unknown (2085). Any other MQ reason likewise gives its number modulo 256")
        .exits(status(Exit::usage), "Bad usage")
        .exits(status(Exit::refused), "The dump is malformed, or the output file exists")
        .exits(status(Exit::io_error), "The input could not be read");
    DumpOptions options;
    options.add_to(command);
    return command.action([&] { return run(options, argv); }).run(argc, argv);
}

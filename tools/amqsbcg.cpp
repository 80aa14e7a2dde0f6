#include "libqm/base/text.h"
#include "libqm/messages/browse.h"
#include "tools/amqsbcg/listing.h"
#include "tools/common/output.h"
#include "tools/common/sample.h"

using namespace qm;
using namespace qm::cli;

namespace {

constexpr int call_failed = 2;
constexpr int bad_usage = 4;

struct BrowseArguments {
    std::string queue, manager, properties;
};

void list_messages(Browser& browser, const std::string& properties) {
    const PropertyView view = properties == "1"   ? PropertyView::listed
                              : properties == "2" ? PropertyView::hidden
                                                  : PropertyView::in_rfh2;
    std::uint64_t number = 0;
    println(" \n ");
    for (Chunk chunk = browser.next(); !chunk.empty(); chunk = browser.next())
        chunk.for_each([&](const Message& message) { print_listing(message, ++number, view); });
    println("{} \n No more messages ", number > 0 ? " \n" : "");
}

int browse(const BrowseArguments& arguments) {
    println("\nAMQSBCG0 - starts here\n**********************\n ");
    if (arguments.queue.empty()) {
        println("Required parameter missing - queue name");
        return bad_usage;
    }

    std::optional<Manager> manager;
    std::optional<Browser> browser;
    try {
        manager.emplace(Home::from_environment(), arguments.manager);
        browser.emplace(*manager, arguments.queue, Selection{}, Bodies::wanted);
        println(" MQOPEN - '{}'", arguments.queue);
        list_messages(*browser, arguments.properties);
        println(" MQCLOSE\n MQDISC");
        return status(Exit::done);
    } catch (const std::exception&) {
        const Error error = current_error();
        const bool connected = browser || (manager && error.reason() != Reason::q_mgr_not_available);
        if (connected && !browser) println(" MQOPEN - '{}'", printable(arguments.queue));
        const char* call = connected ? "MQOPEN" : "MQCONNX";
        println(" {} failed with CompCode:2, Reason:{}", browser ? "MQGET" : call, sample_reason(error));
        if (connected) println(" MQDISC");
        report(error);
        return call_failed;
    }
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"amqsbcg", "list the descriptors and bytes of a queue's messages, as IBM's sample does"};
    command
        .describe(
            "Takes the arguments and prints the lines of IBM MQ's amqsbcg. It removes nothing, and cuts no "
            "message short. dmpmqmsg can load its output.")
        .example("List a dead-letter queue, headers included", "amqsbcg SYSTEM.DEAD.LETTER.QUEUE QM1")
        .exits(0, "Done")
        .exits(call_failed, "The manager or the queue could not be opened or read")
        .exits(bad_usage, "An argument is missing or wrong")
        .usage_status(bad_usage);
    BrowseArguments arguments;
    command.option("QUEUE", "QUEUE", arguments.queue, "The queue").completes(Completion::queue);
    command
        .option("QMGR", "QMGR", arguments.manager,
                "The queue manager. Default: QM_NAME, else the default manager")
        .completes(Completion::manager)
        .may_be_empty();
    command
        .option("PROPERTIES", "N", arguments.properties,
                "1 lists message properties, 2 hides them, and 0, 3 or 4 shows them in an MQRFH2")
        .one_of({"0", "1", "2", "3", "4"});
    return command.action([&] { return browse(arguments); }).run(argc, argv);
}

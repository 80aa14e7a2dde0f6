#include "libqm/base/text.h"
#include "tools/common/authority_listing.h"
#include "tools/common/output.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    bool terse = false, as_commands = false;
    AuthorityListing command{"dmpmqaut", "list authority records"};
    command
        .describe(
            "Lists the records that setmqaut and SET AUTHREC have made. The manager's owner and root hold "
            "every right without one. For what a user may do in the end, use dspmqaut.")
        .example("List the records that bear on a queue", "dmpmqaut -m QM1 -t queue -n ORDERS")
        .example("List all that a user holds, through its groups too", "dmpmqaut -m QM1 -p nobody -e");
    command.add_entity_options();
    exclusive({&command.flag("-l", terse, "Only each profile and its type."),
               &command.flag("-a", as_commands, "Print setmqaut commands.")});

    command.list([&](const Manager& manager, const std::vector<AuthorityRecord>& records) {
        if (as_commands) return print_as_commands(manager, records);
        if (!terse) return print_as_stanzas(records);
        std::string last;
        for (const AuthorityRecord& record : records) {
            std::string line =
                fmt::format("profile: {}, object type: {}", record.profile, to_lower(record.object_type));
            if (line != last) println("{}", line);
            last = std::move(line);
        }
    });
    return command.run(argc, argv);
}

#include "tools/common/authority_listing.h"

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;

    bool as_commands = false;
    AuthorityListing command{"amqoamd", "save authority records"};
    command
        .describe(
            "With -s, prints the commands that make the manager's authority records again. Without, it lists "
            "them as dmpmqaut does.")
        .example("Save the records", "amqoamd -m QM1 -s > QM1.auth");
    command.flag("-s", as_commands, "Print setmqaut commands.");

    command.list([&](const Manager& manager, const std::vector<AuthorityRecord>& records) {
        as_commands ? print_as_commands(manager, records) : print_as_stanzas(records);
    });
    return command.run(argc, argv);
}

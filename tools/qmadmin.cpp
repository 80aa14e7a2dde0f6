#include "tools/qmadmin/subcommands.h"

int main(int argc, char** argv) {
    using namespace qm::cli;
    ManagerOption manager;
    Command command{"qmadmin", "back up, restore, verify, salvage, compact, purge and audit a manager"};
    command
        .describe(
            "Looks after a manager's store. backup, restore, verify, salvage and compact are for root and "
            "the manager's owner. All but purge work on a manager that has been ended, too.")
        .example("Back up a manager while it is in use", "qmadmin backup QM1.backup -m QM1")
        .example("Check its store", "qmadmin verify -m QM1")
        .example("See who changed what today", "qmadmin audit -m QM1 --since 24h");
    manager.add_to(command);
    for (const auto add :
         {add_backup, add_restore, add_verify, add_salvage, add_compact, add_purge, add_audit})
        add(command, manager);
    return command.run(argc, argv);
}

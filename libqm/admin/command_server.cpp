#include "libqm/admin/command_server.h"

#include "libqm/manager/transaction.h"
#include "libqm/objects/running.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"

namespace qm {

bool command_server_runs(Manager& manager) {
    Snapshot tx{manager};
    return command_server_runs(tx);
}

void set_command_server(Manager& manager, bool running) {
    Transaction tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::ctrl)});
    if (command_server_runs(tx) == running) return;
    set_command_server(tx, running);
    audit(tx, {running ? "start command server" : "stop command server", manager.name()});
    tx.commit();
}

}  // namespace qm

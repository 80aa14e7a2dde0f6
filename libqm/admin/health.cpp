#include "libqm/admin/health.h"

#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"

namespace qm {

void check_started(Manager& manager) {
    Snapshot{manager}.require_running();
}

void check_healthy(Manager& manager) {
    Snapshot tx{manager};
    tx.require_running();
    manager_object(tx);
    list_objects(tx, ObjectClass::queue);
}

void check_ready(Manager& manager) {
    check_healthy(manager);
    Transaction{manager}.require_running();
}

}  // namespace qm

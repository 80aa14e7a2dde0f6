#include "libqm/dead_letters/needs.h"

#include <string>

#include "libqm/dead_letters/failed_messages.h"
#include "libqm/manager/transaction.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {

void require_rights_to_edit(Manager& manager, std::string_view queue) {
    Snapshot tx{manager, Sync::later};
    require_rights(
        tx, {RequiredAuthority::on_queue(dead_letter_queue(tx, queue), Authority::get, Authority::put)});
}

void require_rights_to_retry(Manager& manager, std::string_view queue, const Address& to) {
    Snapshot tx{manager, Sync::later};
    const std::string name = queue.empty() ? dead_letter_queue(tx, queue) : std::string{queue};
    require_rights(tx, {RequiredAuthority::on_queue(name, Authority::get), authority_to_put(tx, to)});
}

}  // namespace qm

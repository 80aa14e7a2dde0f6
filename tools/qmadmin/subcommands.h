#pragma once

#include "tools/common/command.h"
#include "tools/common/manager_option.h"

// Each adds a subcommand of qmadmin. `manager` must outlive the run.

namespace qm::cli {

void add_backup(Command& qmadmin, const ManagerOption& manager);
void add_restore(Command& qmadmin, const ManagerOption& manager);
void add_verify(Command& qmadmin, const ManagerOption& manager);
void add_salvage(Command& qmadmin, const ManagerOption& manager);
void add_compact(Command& qmadmin, const ManagerOption& manager);
void add_purge(Command& qmadmin, const ManagerOption& manager);
void add_audit(Command& qmadmin, const ManagerOption& manager);

}  // namespace qm::cli

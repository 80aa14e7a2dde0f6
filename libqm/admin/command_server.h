#pragma once

// The command server has no process. It is the switch that lets a manager answer remote administration.

namespace qm {

class Manager;

bool command_server_runs(Manager& manager);
/// Needs `ctrl` on the manager.
void set_command_server(Manager& manager, bool running);

}  // namespace qm

#pragma once

namespace qm {

class Manager;

/// Defines what tutorials and tests expect of IBM's developer image, apart from its listener: DEV.QUEUE.1 and
/// so on. The manager must be new.
void define_developer_objects(Manager& manager);

}  // namespace qm

#include "libqm/channels/forward.h"

#include "libqm/channels/connection.h"

namespace qm {

std::vector<std::string> forward(Manager& manager) {
    Connection connection{manager};
    connection.receive();
    connection.warn_of(connection.run());
    return manager.take_warnings();
}

}  // namespace qm

#pragma once

#include <functional>

#include "libqm/manager/manager.h"
#include "tools/common/command.h"

namespace qm::cli {

/// One of the checks that IBM's container image has for Docker and Kubernetes.
class ProbeCommand : public Command {
public:
    /// `check` throws to fail.
    ProbeCommand(const char* name, const char* summary, std::function<void(Manager&)> check);

private:
    std::string manager_;
};

}  // namespace qm::cli

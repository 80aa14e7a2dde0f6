#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "libqm/admin/auto_cluster.h"
#include "libqm/base/inserts.h"

namespace qm::cli {

/// What qmkit uses of the settings for qm.ini.
struct InitialSettings {
    /// From the Variables stanza.
    Inserts inserts;
    /// From the AutoCluster stanza. It has no name if there is none.
    AutoCluster cluster;
    /// The names of the other stanzas.
    std::set<std::string> unused;
};

/// Throws Error (usage) with the line of a fault.
InitialSettings read_initial_settings(const std::vector<std::filesystem::path>& files);

}  // namespace qm::cli

#pragma once

#include "libqm/jobs/template.h"

// Templates: a reroute's options, saved under a name in the manager's store.

namespace qm {

class Manager;

/// Replaces any template of that name, and returns whether there was one.
bool save_template(Manager& manager, const RerouteTemplate& saved);
/// These two throw Error (unknown), with "did you mean" for a near miss.
RerouteTemplate load_template(Manager& manager, std::string_view name);
void delete_template(Manager& manager, std::string_view name);
/// In name order.
std::vector<RerouteTemplate> list_templates(Manager& manager);
std::vector<std::string> template_names(Manager& manager);

}  // namespace qm

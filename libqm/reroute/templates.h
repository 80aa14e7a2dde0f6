#pragma once

#include "libqm/jobs/reroute_options.h"

// Templates: a reroute's options, saved under a name in the manager's store.

namespace qm {

class Manager;

struct RerouteTemplate {
    static constexpr std::string_view record_kind = "reroute-template";

    std::string name;
    RerouteOptions options;
    StoredSelection selection;
    /// It selects every message, and says so.
    bool all = false;

    static void fields(auto& field) {
        field(1, &RerouteTemplate::name);
        field(2, &RerouteTemplate::options);
        field(3, &RerouteTemplate::selection);
        field(4, &RerouteTemplate::all);
    }
};

/// Replaces any template of that name, and returns whether there was one.
bool save_template(Manager& manager, const RerouteTemplate& saved);
/// These two throw Error (unknown), with "did you mean" for a near miss.
RerouteTemplate load_template(Manager& manager, std::string_view name);
void delete_template(Manager& manager, std::string_view name);
/// In name order.
std::vector<RerouteTemplate> list_templates(Manager& manager);
std::vector<std::string> template_names(Manager& manager);

}  // namespace qm

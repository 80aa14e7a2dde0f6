#pragma once

#include <string>
#include <vector>

#include "libqm/jobs/reroute_options.h"
#include "libqm/queues/selection_text.h"

namespace qm {

class Transaction;

/// A reroute's options, saved under a name in the manager's store.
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

/// The options of qmreroute that make it. `max_ids` is as for `selection_options`.
std::vector<OptionText> template_options(const RerouteTemplate& saved, std::size_t max_ids = 20);
/// The reverse. Throws Error (usage).
RerouteTemplate template_of(std::string name, const std::vector<OptionText>& options);

/// Replaces any template of that name, and returns whether anything has changed. Throws Error for a bad name
/// or selection, or without `reroute` on the manager.
bool store_template(Transaction& tx, const RerouteTemplate& saved);

}  // namespace qm

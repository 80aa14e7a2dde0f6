#pragma once

#include "libqm/reroute/plan.h"
#include "tools/qmreroute/choices.h"

// Asking an operator at a terminal for what the command line left out. The end of input cancels: Error
// (refused).

namespace qm::cli {

/// Asks for a template, a selection and a destination, as far as they are missing.
RerouteTemplate complete_choices(Manager& manager, std::string_view queue, const RerouteChoices& choices,
                                 RerouteTemplate chosen);
/// If the plan lacks a route, asks which objects to borrow. Returns whether `objects` has changed.
bool choose_objects(Manager& manager, const Plan& plan, Borrowable& objects);

}  // namespace qm::cli

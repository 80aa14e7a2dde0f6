#pragma once

#include "libqm/reroute/plan.h"

namespace qm::cli {

/// `command` is the line that would carry the plan out.
void print_plan(const Plan& plan, std::string_view manager, std::string_view command);
void print_plan_as_json(const Plan& plan, std::string_view manager, std::string_view command);

}  // namespace qm::cli

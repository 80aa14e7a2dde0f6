#pragma once

#include "libqm/predict/predictor.h"
#include "libqm/reroute/plan.h"

namespace qm {

/// Offers the selected messages to the predictor, in the order of the source, and sets how many of each group
/// would move and why the rest would not. Groups whose way has a failure are left alone.
void try_out_groups(Predictor& predictor, Plan& plan);

}  // namespace qm

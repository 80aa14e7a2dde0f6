#pragma once

#include "libqm/jobs/job_record.h"
#include "libqm/reroute/plan.h"

namespace qm {

/// A job as it stands before its first step.
JobRecord record_for(const Plan& plan);
/// What a job must do to carry out the plan, and no more.
JobOrders orders_for(const Plan& plan);

}  // namespace qm

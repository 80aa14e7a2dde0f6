#pragma once

#include "libqm/jobs/runner.h"

namespace qm {

/// Runs a job and its manager's channels in turn, for a command that attends it.
JobReport drive_job(Manager& manager, OwnedJob job, const Attendance& attendance, PassMaker make_pass);

}  // namespace qm

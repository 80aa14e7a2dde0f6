#pragma once

#include "libqm/jobs/job_record.h"

namespace qm {

/// How many of the messages that a job has sent are known to have been dead-lettered or discarded since.
/// Acknowledgements after the notice `last_notice` tell of the next managers. Those further on are looked at,
/// if they are in this home. Hold no transaction.
Casualties count_casualties(Manager& manager, const JobRecord& job, std::uint64_t last_notice);

}  // namespace qm

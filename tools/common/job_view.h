#pragma once

#include "libqm/reroute/job.h"
#include "tools/common/json.h"

namespace qm::cli {

void add_unmoved(JsonLine& json, const std::vector<UnmovedMessages>& unmoved);
void print_job_as_json(const Job& job);
void print_jobs(const std::vector<Job>& jobs);

/// These tell what became of a job, and what to do next, and return the exit status.
Exit conclude_job(const JobReport& report, std::string_view manager);
Exit conclude_undo(const UndoReport& report, std::string_view manager);

}  // namespace qm::cli

#include "libqm/jobs/waiting.h"

#include "libqm/jobs/runner.h"

namespace qm {

void advance_waiting_jobs(Manager& manager) {
    if (Snapshot look{manager, Sync::later}; waiting_jobs(look).empty()) return;
    Transaction tx{manager};
    std::vector<OwnedJob> jobs;
    for (const JobNumber number : waiting_jobs(tx))
        if (auto job = try_to_own(tx, number)) jobs.push_back(std::move(*job));
    tx.commit();
    for (OwnedJob& job : jobs) {
        Runner runner{manager, std::move(job), nullptr};
        if (runner.advance() == Runner::Status::needs_channels) runner.leave_waiting();
    }
}

}  // namespace qm

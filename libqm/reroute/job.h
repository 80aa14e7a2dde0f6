#pragma once

#include <functional>

#include "libqm/jobs/job.h"
#include "libqm/manager/manager.h"

// Every reroute or retry is a job in the manager's store. Each step of it commits together with the job's
// record, so a job that was killed anywhere can be taken up again, or undone.

namespace qm {

struct Plan;

/// Carries out the plan. Throws Error, having changed nothing, if the plan is refused.
JobReport run_job(Manager& manager, const Plan& plan, const Attendance& attendance);
/// Takes up an interrupted or waiting job. For one that has ended, it only reports.
JobReport resume_job(Manager& manager, JobNumber number, const Attendance& attendance);

/// Messages of a job that have left its manager.
struct Departed {
    Address destination;
    /// The queues that the destination leads to, as far as this host can tell. A cluster queue has several.
    std::vector<Address> places;
    /// The job's source; or if that is a transmission queue, where they were going.
    Address former;
    std::uint64_t count = 0;
    /// Their ids, if they are few.
    std::vector<MessageId> ids;
    /// The job took a dead-letter header off some of them, which a move back does not put on again.
    bool lost_headers = false;
};

struct UndoReport : JobReport {
    std::uint64_t brought_back = 0;
    /// No longer on the local queue that the job put them on.
    std::uint64_t gone = 0;
    /// They went to a topic.
    std::uint64_t published = 0;
    std::vector<Departed> departed;
};

/// Ends the job if it has not ended, and puts those of its messages that are still on this manager back at
/// the head of the source, with their former headers. Copies are removed. It may be repeated.
UndoReport undo_job(Manager& manager, JobNumber number, const Attendance& attendance);

/// The job as it stands, for one who may resume or undo it. It carries nothing on.
Job inspect_job(Manager& manager, JobNumber number);
/// Oldest first.
std::vector<Job> list_jobs(Manager& manager);
/// Gives the ids of the messages that the job moved and has not brought back, with no lock held. It can be
/// narrowed by the two addresses of `Departed`.
void visit_job_ids(Manager& manager, JobNumber number, const std::optional<Address>& destination,
                   const std::optional<Address>& former, const std::function<void(const MessageId&)>& visit);

}  // namespace qm

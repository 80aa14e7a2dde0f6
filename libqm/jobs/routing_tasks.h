#pragma once

#include <map>

#include "libqm/manager/backlog_note.h"
#include "libqm/manager/transaction.h"
#include "libqm/transport/report.h"

// What topics need of whoever runs a manager's channels. These act with the manager's authority.

namespace qm {

/// Lets each task that is not stopped hand over what its log holds, as far as its route takes it. A task's
/// offset moves in the transaction that puts the messages on the transmission queue.
///
/// `horizons` has the offset at which each log ended when the caller first came, and gains those that it
/// lacks. No task goes past that, so the work done for other publishers is bounded.
void run_tasks(Manager& manager, std::map<Lane, std::int64_t>& horizons);

/// Adds the tasks that are behind to the note.
void note_task_backlog(Transaction& tx, BacklogNote& note);
std::vector<Stall> stalled_tasks(Transaction& tx);

/// For a connection that waits to have its messages accepted. Returns false while some task has yet to hand
/// over what `outgoing` says was logged. Then it adds the transmission queues that those tasks feed.
bool follow_through_tasks(Transaction& tx, Outgoing& outgoing);

/// Does what has fallen due with time: the logs' retention, and the end of lapsed subscriptions.
void tidy_topics(Manager& manager);

/// Stops each task that has messages to hand over, as it may have done so since the backup was taken.
void stop_restored_tasks(Transaction& tx);

}  // namespace qm

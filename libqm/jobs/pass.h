#pragma once

#include "libqm/delivery/mover.h"
#include "libqm/delivery/redirects.h"
#include "libqm/jobs/undo_log.h"

namespace qm {

/// The selection of a job as it was meant when it was planned: ages do not drift.
Selection planned_selection(const JobOrders& orders, Time now);
/// The part of it that belongs to one leg. It refers to `orders`.
Selection leg_selection(const JobOrders& orders, const Leg& leg, Time now);

/// Whether the leg borrows its own source as the transmission queue. Its messages then only change their
/// header, and the channel must not start before they all have.
bool readdresses(const JobRecord& job, const Leg& leg);

/// A leg's pass over the source, taken up where the job's record says that it stands.
class Pass {
public:
    /// It meets at most `most` messages.
    Pass(Transaction& tx, OwnedJob& job, const Leg& leg, std::uint64_t most);
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    Mover& mover() { return mover_; }
    /// Brings the job's record and undo log up to date with the mover's last step, in that step's
    /// transaction.
    void record_step(Transaction& tx);
    /// The index of the consignment that the mover was last offered.
    [[nodiscard]] std::size_t current() const { return current_; }

private:
    Scan make_scan(Transaction& tx, std::uint64_t most);
    MoveRules make_rules();
    Target direct(Transaction& tx, Descriptor& descriptor);

    JobRecord& job_;
    const JobOrders& orders_;
    const Leg& leg_;
    LegProgress& progress_;
    const std::uint64_t met_before_;
    std::map<Place, std::size_t> consignment_of_;
    std::size_t current_ = 0;
    Redirector redirector_;
    UndoLogWriter undo_log_;
    Mover mover_;
};

}  // namespace qm

#pragma once

#include <memory>

#include "libqm/delivery/mover.h"
#include "libqm/jobs/undo_log.h"

namespace qm {

/// The selection of a job as it was meant when it was planned: ages do not drift.
Selection planned_selection(const JobOrders& orders, Time now);
/// The part of it that belongs to one leg. It refers to `orders`.
Selection leg_selection(const JobOrders& orders, const Leg& leg, Time now);

/// Whether the leg borrows its own source as the transmission queue. Its messages then only change their
/// header, and the channel must not start before they all have.
bool readdresses(const JobRecord& job, const Leg& leg);

/// The present leg's pass over the source, taken up where the job's record says that it stands. Reroutes and
/// retries differ only in how they direct the messages that it meets.
class Pass {
public:
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    virtual ~Pass() = default;

    Mover& mover() { return mover_.value(); }
    /// Brings the job's record, its undo log and the audit trail up to date with the mover's last step, in
    /// that step's transaction.
    void record_step(Transaction& tx);
    /// Called with no transaction open.
    virtual void between_steps() {}
    /// The index of the consignment that the mover was last offered.
    [[nodiscard]] virtual std::size_t current() const { return 0; }

protected:
    explicit Pass(OwnedJob& job) : owned_(job), met_before_(progress().met) {}
    /// It will meet at most `most` of the selected messages.
    void begin(Selection selection, std::uint64_t most, MoveRules rules);
    virtual void account_for_step(Transaction& tx) = 0;

    JobRecord& job() { return owned_.record; }
    [[nodiscard]] const JobOrders& orders() const { return owned_.orders; }
    [[nodiscard]] const Leg& leg() const { return owned_.orders.legs.at(owned_.record.legs_done); }
    LegProgress& progress() { return owned_.record.leg.value(); }
    UndoLogWriter& undo_log() { return undo_log_; }

private:
    OwnedJob& owned_;
    const std::uint64_t met_before_;
    UndoLogWriter undo_log_;
    std::optional<Mover> mover_;
};

using PassMaker = std::unique_ptr<Pass> (*)(Transaction& tx, OwnedJob& job, std::uint64_t most);
std::unique_ptr<Pass> make_reroute_pass(Transaction& tx, OwnedJob& job, std::uint64_t most);

}  // namespace qm

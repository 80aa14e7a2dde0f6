#pragma once

#include "libqm/delivery/move.h"
#include "libqm/jobs/job_record.h"
#include "libqm/jobs/pass.h"

namespace qm {

/// Takes a job through its steps. Each commits with the job's record, and none runs a channel or waits for
/// one: where the job needs that, the runner returns. After an exception, only the store knows how the job
/// stands, so do not use the runner again.
///
///     recall what is in flight -> for each leg: borrow, move, await, put back -> free the held channels
class Runner {
public:
    enum class Status { ended, needs_channels, cancelled };

    /// With no attendance, it keeps to a rate by moving only what is due, and never sleeps.
    Runner(Manager& manager, OwnedJob job, const Attendance* attendance,
           PassMaker make_pass = make_reroute_pass)
        : manager_(manager), owned_(std::move(job)), attendance_(attendance), make_pass_(make_pass) {}

    Status advance();
    /// Goes on without the messages that are still in flight, and counts them as left.
    void end_recall();
    /// Leaves the job to whoever next runs the manager's channels.
    void leave_waiting();

    [[nodiscard]] const JobRecord& job() const { return owned_.record; }
    /// How many commits have brought the job further.
    [[nodiscard]] std::uint64_t steps() const { return steps_; }

private:
    JobRecord& record() { return owned_.record; }
    LegProgress& progress() { return owned_.record.leg.value(); }
    [[nodiscard]] const Leg& leg() const { return owned_.orders.legs.at(job().legs_done); }
    [[nodiscard]] bool cancelled() const;
    void commit(Transaction& tx);

    /// These return false if the job must wait for channels.
    bool take_step();
    bool await_recall();
    bool move();
    bool settle_leg();

    void begin_leg(Transaction& tx);
    std::uint64_t messages_due(Time now);
    /// Returns true if a channel will make room. Otherwise the consignment takes no more.
    bool heed_refusal(Transaction& tx, const UnmovedMessages& refusal, std::size_t consignment);
    void bar_leg(const Error& cause);
    void end_leg();
    void end_job(Transaction& tx);

    // For a leg that borrows: see runner_borrowing.cpp.
    void borrow_objects(Transaction& tx);
    /// Ends the leg's pass if its channel has met a refusal.
    void heed_channel(Transaction& tx);
    bool gives_up_leg();
    void set_borrowed_channel(Transaction& tx, ChannelMode mode);
    /// Returns true once the transmission queue holds none of the job's messages: each has been acknowledged,
    /// or is back on the source.
    bool clear_channel(Transaction& tx);
    bool return_messages(Transaction& tx);
    void return_objects(Transaction& tx);

    Manager& manager_;
    OwnedJob owned_;
    const Attendance* attendance_;
    PassMaker make_pass_;
    std::uint64_t steps_ = 0;
    std::string waiting_for_;
};

/// Stops and leases the channels that serve the job's source, and recalls what they have in flight if the job
/// wants any of it.
void hold_channels(Transaction& tx, OwnedJob& job, const std::vector<std::string>& channels);

}  // namespace qm

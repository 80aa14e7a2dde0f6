#include "libqm/channels/job_driver.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/base/text.h"
#include "libqm/channels/arrivals.h"
#include "libqm/channels/connection.h"
#include "libqm/jobs/casualties.h"
#include "libqm/state/dead_letter_notice.h"

namespace qm {
namespace {

class Driver {
public:
    Driver(Manager& manager, const Attendance& attendance) : manager_(manager), attendance_(attendance) {}

    JobReport drive(OwnedJob job, PassMaker make_pass) {
        if (attendance_.patience) Connection{manager_}.await_confirmation();
        const JobNumber number = job.record.number;
        Snapshot start{manager_, Sync::later};
        const std::uint64_t last_notice = latest_notice(start);
        start.commit(Sync::later);
        // At a set rate, messages must leave as they are moved, and not in bursts. A retry never waits for a
        // channel, so it needs the room that they leave.
        const bool paced = job.orders.options.messages_an_hour > 0 || job.record.is_retry;
        Attendance relayed = attendance_;
        relayed.progress = [&](const Job& now) {
            if (paced) run_channels();
            if (attendance_.progress) attendance_.progress(now);
        };
        try {
            Runner runner{manager_, std::move(job), &relayed, make_pass};
            take_as_far_as_it_goes(runner);
            if (runner.job().is_forgotten()) return {runner.job().without_number()};
            report_.job = runner.job().summary();
        } catch (const std::exception&) {
            report_.failure = current_error();
        }
        // The job's lock has gone, so this also finishes it if its answer came in the last moment.
        run_channels();
        Connection{manager_}.warn_of_dead_letters();
        Connection{manager_}.warn_of(std::move(stalls_));
        try {
            read_outcome(number, last_notice);
        } catch (const storage::Failure&) {
            if (report_.failure) throw;
            report_.failure = current_error();  // What the job has moved must still be told.
        }
        if (report_.job.state == JobState::running) report_.job.state = JobState::interrupted;
        if (attendance_.patience && !report_.failure) confirm();
        return std::move(report_);
    }

private:
    void take_as_far_as_it_goes(Runner& runner) {
        Arrivals arrivals{manager_};
        arrivals.begin(attendance_.patience.value_or(Duration{0}));
        for (std::optional<std::uint64_t> steps; runner.advance() == Runner::Status::needs_channels;) {
            if (std::exchange(steps, runner.steps()) != runner.steps() ||
                arrivals.wait(attendance_.cancelled)) {
                run_channels();
            } else if (runner.job().recalling && !runner.job().undoing) {
                runner.end_recall();
            } else {
                return runner.leave_waiting();
            }
        }
    }

    void read_outcome(JobNumber number, std::uint64_t last_notice) {
        Snapshot tx{manager_, Manager::Need::any_state};
        const JobRecord record = load_job(tx, number);
        tx.commit();
        report_.job = record.summary();
        if (manager_.outgoing().commits > 0)
            report_.casualties = count_casualties(manager_, record, last_notice);
    }

    void run_channels() {
        if (!manager_.outgoing().dead_lettered.empty()) report_.has_dead_copies = true;
        if (manager_.outgoing().commits > 0 && !manager_.outgoing().held)
            stalls_ = Connection{manager_}.run();
    }

    void confirm() {
        const Job& job = report_.job;
        try {
            if (job.state == JobState::done && job.unmoved.empty() && !job.undoing)
                Connection{manager_}.confirm(*attendance_.patience);
        } catch (const Error& error) {
            report_.failure = error;
        }
        if (job.state == JobState::waiting)
            report_.failure = Error{
                Exit::try_later,
                fmt::format("job {} is not confirmed after {}", job.number, to_string(*attendance_.patience)),
                "It goes on: do not run it again."};
    }

    Manager& manager_;
    const Attendance& attendance_;
    JobReport report_;
    /// Only the last count, as a job stops and starts channels on its way.
    std::vector<Stall> stalls_;
};

}  // namespace

JobReport drive_job(Manager& manager, OwnedJob job, const Attendance& attendance, PassMaker make_pass) {
    return Driver{manager, attendance}.drive(std::move(job), make_pass);
}

}  // namespace qm

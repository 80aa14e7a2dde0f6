#include "libqm/reroute/job.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/arrivals.h"
#include "libqm/channels/connection.h"
#include "libqm/jobs/runner.h"
#include "libqm/jobs/undo_log.h"
#include "libqm/jobs/waiting.h"
#include "libqm/manager/user.h"
#include "libqm/objects/catalog.h"
#include "libqm/reroute/orders.h"
#include "libqm/reroute/plan.h"
#include "libqm/rights/audit.h"

namespace qm {
namespace {

constexpr std::size_t max_ids_listed = 8;

/// Runs a job and its manager's channels in turn, for a command that attends it.
class Driver {
public:
    Driver(Manager& manager, const Attendance& attendance) : manager_(manager), attendance_(attendance) {}

    JobReport drive(OwnedJob job) {
        if (attendance_.patience) Connection{manager_}.await_confirmation();
        const JobNumber number = job.record.number;
        const bool paced = job.orders.options.messages_an_hour > 0;
        // At a set rate, messages must leave as they are moved, and not in bursts.
        Attendance relayed = attendance_;
        relayed.progress = [&](const Job& now) {
            if (paced) run_channels();
            if (attendance_.progress) attendance_.progress(now);
        };
        try {
            Runner runner{manager_, std::move(job), &relayed};
            take_as_far_as_it_goes(runner);
        } catch (const std::exception&) {
            report_.failure = current_error();
        }
        // The job's lock has gone, so this also finishes it if its answer came in the last moment.
        run_channels();
        Connection{manager_}.warn_of(std::move(stalls_));
        Snapshot tx{manager_, Manager::Need::any_state};
        report_.job = load_job(tx, number).summary();
        tx.commit();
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

    void run_channels() {
        if (manager_.outgoing().commits > 0) stalls_ = Connection{manager_}.run();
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

void require_rights_of(Transaction& tx, const JobOrders& orders) {
    require_rights(tx, {orders.rights.begin(), orders.rights.end()});
}

OwnedJob own_job(Transaction& tx, JobNumber number) {
    auto job = try_to_own(tx, number);
    if (!job)
        throw Error{Reason::object_in_use, fmt::format("job {} on {} is running", number, tx.manager_name()),
                    "Let it end, or interrupt the command that runs it."};
    require_rights_of(tx, job->orders);
    return std::move(*job);
}

/// Takes up a job that has not ended, to finish it or to wind it up.
JobReport take_up(Manager& manager, JobNumber number, bool undoing, const Attendance& attendance) {
    Connection{manager}.receive();
    Transaction tx{manager};
    OwnedJob job = own_job(tx, number);
    if (job.record.has_ended()) return {job.record.summary()};
    job.record.state = JobState::running;
    job.record.waiting_for.clear();
    job.record.undoing = job.record.undoing || undoing;
    save_job(tx, job.record);
    audit(tx,
          {undoing ? "abandon reroute" : "resume reroute", job.record.source, fmt::format("job {}", number)});
    tx.note_outgoing();
    tx.commit();
    return Driver{manager, attendance}.drive(std::move(job));
}

void visit_undo_entries(Manager& manager, const JobRecord& job,
                        const std::function<void(const UndoEntry&, const Address&)>& visit) {
    for (std::uint64_t index = 0; index < job.undo_pages; ++index) {
        Snapshot tx{manager};
        const UndoPage page = load_undo_page(tx, job.number, index);
        tx.commit();
        for (const UndoEntry& undo_entry : page.undo_entries)
            visit(undo_entry, page.origins.at(undo_entry.origin).destination);
    }
}

void account_for_the_rest(Manager& manager, const JobRecord& job, UndoReport& report) {
    std::map<Address, Departed> departed;
    visit_undo_entries(manager, job, [&](const UndoEntry& undo_entry, const Address& destination) {
        if (destination.manager == manager.name()) {
            report.gone += undo_entry.slots.count();
            return;
        }
        Departed& those = departed.try_emplace(destination, Departed{destination}).first->second;
        those.count += undo_entry.slots.count();
        if (those.count > max_ids_listed) return those.ids.clear();
        for (const storage::Slot slot : undo_entry.slots) those.ids.push_back(undo_entry.first + slot);
    });
    for (auto& [destination, those] : departed) report.departed.push_back(std::move(those));
}

void require_source_for_undo(Transaction& tx, const Job& job) {
    if (job.copy) return;
    require_not_leased(tx, ObjectClass::queue, job.source);
    if (require_object(tx, ObjectClass::queue, job.source).type != ObjectType::local_queue)
        throw Error{Reason::q_type_error, fmt::format("{} is no longer a local queue", job.source)};
}

}  // namespace

JobReport run_job(Manager& manager, const Plan& plan, const Attendance& attendance) {
    if (plan.refusal) throw Error{*plan.refusal};
    if (const auto& objects = plan.proposal)
        throw Error{Reason::unknown_remote_q_mgr,
                    "there is no route in place, and a job borrows only the objects that it is given",
                    fmt::format("One set could serve. Add: --remote-queue {} --channel {} --xmitq {}",
                                shell_quoted(objects->remote_queue), shell_quoted(objects->channel),
                                shell_quoted(objects->transmission_queue))};
    JobRecord record = record_for(plan);
    if (plan.moving() == 0) {
        record.state = JobState::done;
        return {record.summary()};
    }
    Transaction tx{manager};
    require_rights(tx, plan.rights);
    record.user = current_user_name(tx.identity());
    record.started = tx.now();
    OwnedJob job = create_job(tx, std::move(record), orders_for(plan));
    hold_channels(tx, job, plan.held_channels);
    tx.commit();
    return Driver{manager, attendance}.drive(std::move(job));
}

JobReport resume_job(Manager& manager, JobNumber number, const Attendance& attendance) {
    return take_up(manager, number, false, attendance);
}

UndoReport undo_job(Manager& manager, JobNumber number, const Attendance& attendance) {
    Snapshot look{manager};
    const std::uint64_t undone_before = load_job(look, number).undone;
    look.commit();
    UndoReport report{take_up(manager, number, true, attendance)};
    if (!report.job.has_ended()) return report;

    Transaction start{manager};
    OwnedJob owned = own_job(start, number);
    start.commit();
    JobRecord& job = owned.record;
    for (std::uint64_t index = job.undo_pages; index > 0; --index) {
        Transaction tx{manager};
        require_source_for_undo(tx, job);
        if (const std::uint64_t count = bring_back(tx, job, index - 1); count > 0) {
            job.undone += count;
            audit(tx, {"undo reroute", job.source, fmt::format("job {}", number), count});
        }
        if (index == 1 && job.undone > 0) job.state = JobState::undone;
        save_job(tx, job);
        tx.commit();
    }
    report.job = job.summary();
    report.brought_back = job.undone - undone_before;
    account_for_the_rest(manager, job, report);
    Connection{manager}.make_room();
    return report;
}

Job inspect_job(Manager& manager, JobNumber number) {
    Snapshot tx{manager};
    const JobRecord job = load_job(tx, number);
    require_rights_of(tx, load_orders(tx, number));
    return job.summary();
}

std::vector<Job> list_jobs(Manager& manager) {
    Connection connection{manager};
    connection.receive();
    if (!manager.read_only()) advance_waiting_jobs(manager);
    connection.forward();
    Snapshot tx{manager};
    require_right_to_see_reroutes(tx);
    return stored_jobs(tx);
}

void visit_job_ids(Manager& manager, JobNumber number, const std::optional<Address>& destination,
                   const std::function<void(const MessageId&)>& visit) {
    Snapshot tx{manager};
    const JobRecord job = load_job(tx, number);
    require_rights_of(tx, load_orders(tx, number));
    tx.commit();
    visit_undo_entries(manager, job, [&](const UndoEntry& undo_entry, const Address& to) {
        if (destination && (destination->queue != to.queue ||
                            (!destination->manager.empty() && destination->manager != to.manager)))
            return;
        for (const storage::Slot slot : undo_entry.slots) visit(undo_entry.first + slot);
    });
}

}  // namespace qm

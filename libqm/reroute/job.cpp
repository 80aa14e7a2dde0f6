#include "libqm/reroute/job.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/channels/job_driver.h"
#include "libqm/dead_letters/retry.h"
#include "libqm/jobs/pass.h"
#include "libqm/jobs/undo_log.h"
#include "libqm/jobs/waiting.h"
#include "libqm/manager/user.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/topic_string.h"
#include "libqm/predict/prediction.h"
#include "libqm/predict/predictor.h"
#include "libqm/queues/filter.h"
#include "libqm/reroute/orders.h"
#include "libqm/reroute/plan.h"
#include "libqm/rights/audit.h"
#include "libqm/routing/workload.h"

namespace qm {
namespace {

constexpr std::size_t max_ids_listed = 8;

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
    audit(tx, {fmt::format("{} {}", undoing ? "abandon" : "resume", job.record.kind()), job.record.source,
               fmt::format("job {}", number)});
    tx.note_outgoing();
    tx.commit();
    const PassMaker make_pass = job.record.is_retry ? make_retry_pass : make_reroute_pass;
    return drive_job(manager, std::move(job), attendance, make_pass);
}

/// Where messages must be sent to undo their move. A transmission queue takes only those that are bound
/// beyond it.
Address former_place(const Manager& manager, const JobRecord& job, const Origin& origin) {
    return origin.transmission ? origin.transmission->destination : Address{job.source, manager.name()};
}

std::vector<Address> places_of(Predictor& predictor, const Address& destination) {
    const Route route = resolve(predictor.tx(), destination);
    std::set<Address> instances;
    if (route.spreads())
        for (const Candidate& one : route.workload->candidates)
            if (!one.local) instances.insert(route.workload->onward(one, true));
    if (instances.empty()) instances.insert(destination);
    std::vector<Address> places;
    for (const Address& instance : instances) {
        const RoutePrediction way = predict_route(predictor, instance);
        places.push_back(way.failure ? instance : way.destination);
    }
    return places;
}

void account_for_the_rest(Manager& manager, const JobRecord& job, UndoReport& report) {
    std::map<std::pair<Address, Address>, Departed> rest;
    visit_undo_entries(manager, job, [&](const UndoEntry& undo_entry, const Origin& origin) {
        const Address back = former_place(manager, job, origin);
        Departed& those = rest.try_emplace({origin.destination, back},
                                           Departed{.destination = origin.destination, .former = back})
                              .first->second;
        those.count += undo_entry.slots.count();
        those.lost_headers |= origin.header_in_history;
        if (those.count > max_ids_listed) return those.ids.clear();
        for (const storage::Slot slot : undo_entry.slots) those.ids.push_back(undo_entry.first + slot);
    });
    Predictor predictor{manager, Predictor::Purpose::plan};
    for (auto& [way, those] : rest) {
        those.places = places_of(predictor, those.destination);
        if (topic_of(those.places.front())) {
            report.published += those.count;
        } else if (those.destination.manager == manager.name()) {
            report.gone += those.count;
        } else {
            report.departed.push_back(std::move(those));
        }
    }
}

/// A retry needs only `put` where its messages go, which is no right to take them off again.
void require_rights_to_undo_retry(Manager& manager, JobNumber number) {
    Snapshot tx{manager};
    const JobRecord job = load_job(tx, number);
    if (!job.is_retry || holds_every_right(manager)) return;
    std::vector<RequiredAuthority> needs;
    for (std::uint64_t index = 0; index < job.undo_pages; ++index)
        for (const Mark& landing : load_undo_page(tx, number, index).landings)
            needs.push_back(RequiredAuthority::on_queue(landing.queue, Authority::get));
    require_rights(tx, needs);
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
    return drive_job(manager, std::move(job), attendance, make_reroute_pass);
}

JobReport resume_job(Manager& manager, JobNumber number, const Attendance& attendance) {
    return take_up(manager, number, false, attendance);
}

UndoReport undo_job(Manager& manager, JobNumber number, const Attendance& attendance) {
    Snapshot look{manager};
    const std::uint64_t undone_before = load_job(look, number).undone;
    look.commit();
    require_rights_to_undo_retry(manager, number);
    UndoReport report{take_up(manager, number, true, attendance)};
    if (!report.job.has_ended() || report.job.number == 0) return report;

    Transaction start{manager};
    OwnedJob owned = own_job(start, number);
    start.commit();
    JobRecord& job = owned.record;
    for (std::uint64_t index = job.undo_pages; index > 0; --index) {
        Transaction tx{manager};
        require_source_for_undo(tx, job);
        MessageList returned;
        job.undone += bring_back(tx, job, index - 1, returned);
        audit(tx, {fmt::format("undo {}", job.kind()), job.source, fmt::format("job {}", number)},
              std::move(returned));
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
                   const std::optional<Address>& former, const std::function<void(const MessageId&)>& visit) {
    Snapshot tx{manager};
    const JobRecord job = load_job(tx, number);
    require_rights_of(tx, load_orders(tx, number));
    tx.commit();
    visit_undo_entries(manager, job, [&](const UndoEntry& undo_entry, const Origin& origin) {
        if (destination && !is_selected_by(origin.destination, {*destination})) return;
        if (former && !is_selected_by(former_place(manager, job, origin), {*former})) return;
        for (const storage::Slot slot : undo_entry.slots) visit(undo_entry.first + slot);
    });
}

}  // namespace qm

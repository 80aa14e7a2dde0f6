// A retry as a job. Its one leg is not planned: each message's way is found as the pass meets it.

#include "libqm/dead_letters/retry.h"

#include <algorithm>
#include <set>

#include "libqm/base/text.h"
#include "libqm/channels/job_driver.h"
#include "libqm/dead_letters/redirect_changes.h"
#include "libqm/dead_letters/retry_policy.h"
#include "libqm/jobs/pass.h"
#include "libqm/manager/user.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/selection_text.h"

namespace qm {
namespace {

/// The job's record is written at every step, so it names only so many destinations that refuse.
constexpr std::size_t max_refusals_recorded = 10;

class RetryPass final : public Pass {
public:
    RetryPass(Transaction& tx, OwnedJob& job, std::uint64_t most)
        : Pass(job),
          home_(tx.manager().home()),
          policy_(job.record.source,
                  {.to = job.orders.options.to, .max_retries = job.orders.retry->max_retries}),
          logbook_(job.record.source, to_string(job.orders.selection.restored()), job.record.number),
          unmoved_before_(job.record.unmoved) {
        Selection selection = planned_selection(job.orders, tx.now());
        if (const auto& source = job.orders.retry->bound_for)
            selection.descriptor_test = bound_for(tx.manager(), *source).descriptor_test;
        begin(std::move(selection), most, rules());
    }

    void between_steps() override { policy_.gate.ask_other_managers(home_); }

private:
    MoveRules rules() {
        MoveRules rules{.on_refusal = MoveRules::OnRefusal::go_on};
        rules.direct = [this](Transaction& tx, Descriptor& descriptor) -> Target {
            const Address* target = policy_.target(tx, descriptor);
            if (target == nullptr) return Stay{};
            note_destination(tx, descriptor, *target);
            mark_retried(tx, descriptor);
            return *target;
        };
        rules.veto = [this](Transaction& tx, Delivery& delivery, const Address& target,
                            const Descriptor& /*marked*/) {
            std::optional<Error> refusal = policy_.gate.refusal(tx, delivery, target);
            if (!refusal && target != entry_) expect_at(tx, delivery.route(target), target);
            return refusal;
        };
        rules.after_moving = [this](Transaction& /*tx*/, const Batch& batch, const Target& target) {
            progress().consignments.front().moved += batch.size();
            undo_log().add_retried(batch, destination_);
            logbook_.note("retry", batch, target);
        };
        rules.after_staying = [this](Transaction& /*tx*/, const Batch& batch) {
            policy_.count_staying(batch, untried_);
        };
        rules.after_refusal =
            rules.after_blocking = [this](Transaction& tx, const Batch& batch, const Error& cause) {
                const Address& target = *policy_.target(tx, batch.descriptor);
                // Only the message that found its queue full was tried. Those behind it are left untouched.
                const bool full = cause.reason() == Reason::q_full;
                if (full && !found_full_.insert(target).second) return;
                Batch refused = full ? batch.first(1) : batch;
                note_refusal(tx, refused, target, cause);
                tx.store().amend(refused);
            };
        return rules;
    }

    void expect_at(Transaction& tx, const Route& route, const Address& entry) {
        if (route.failure) return;
        entry_ = entry;
        destination_ = route.onward.value_or(
            Address{route.publishes() ? entry.queue : route.queue().name, tx.manager_name()});
        undo_log().expect_at(tx, entry);
    }

    void account_for_step(Transaction& tx) override {
        entry_.reset();
        logbook_.write(tx);
        std::vector<UnmovedMessages>& unmoved = job().unmoved = unmoved_before_;
        const auto add = [&](std::uint64_t count, const char* which) {
            if (count > 0) unmoved.push_back(UnmovedMessages::of(count, {}, Error{Exit::partly_done, which}));
        };
        const MoveTally& tally = mover().tally();
        std::uint64_t others = tally.refused();
        for (const UnmovedMessages& refusal : tally.refusals) {
            if (unmoved.size() >= max_refusals_recorded) break;
            unmoved.push_back(refusal);
            others -= refusal.count;
        }
        add(others, "for other destinations: see qmdlq list");
        add(untried_.out_of_retries, Untried::out_of_retries_text);
        add(untried_.without_header, Untried::without_header_text);
    }

    const Home& home_;
    RetryPolicy policy_;
    Logbook logbook_;
    const std::vector<UnmovedMessages> unmoved_before_;
    Untried untried_;
    std::set<Address> found_full_;
    /// The address last put to in this step, and where that leads.
    std::optional<Address> entry_;
    Address destination_;
};

JobOrders retry_orders(Transaction& tx, const FailedMessages& messages, const RetryOptions& options) {
    JobOrders orders{.options = {.aim = options.to ? Aim::given : Aim::original, .to = options.to},
                     .selection = StoredSelection::of(messages.selection()),
                     .planned = tx.now(),
                     .source_created = require_object(tx, ObjectClass::queue, messages.queue()).created,
                     .rights = {{RequiredAuthority::on_queue(messages.name(), Authority::get)}},
                     .retry = RetryOrders{options.max_retries, options.bound_for}};
    orders.options.set_rate(options.rate);
    return orders;
}

}  // namespace

std::unique_ptr<Pass> make_retry_pass(Transaction& tx, OwnedJob& job, std::uint64_t most) {
    return std::make_unique<RetryPass>(tx, job, most);
}

JobReport retry(const FailedMessages& messages, const RetryOptions& options, const Attendance& attendance) {
    Manager& manager = messages.manager();
    RetryPolicy{messages.queue(), options}.check_destination(manager);
    const std::vector<storage::Cursor> start = messages.take().place();
    // Without a filter the depth will do, and saves a pass. The job ends with the true number.
    const Selection& selection = messages.selection();
    std::uint64_t count = selection.filters() ? messages.count() : selection.limit.value_or(UINT64_MAX);

    Transaction tx{manager};
    count = std::min(count, queue_depth(tx, messages.queue()));
    JobRecord record{Job{.source = messages.queue(),
                         .destination = options.to ? to_string(*options.to) : "original",
                         .is_retry = true,
                         .user = current_user_name(tx.identity()),
                         .started = tx.now(),
                         .selected = count}};
    if (count == 0) {
        tx.commit();
        record.state = JobState::done;
        return {record.summary()};
    }
    JobOrders orders = retry_orders(tx, messages, options);
    for (const storage::Cursor& cursor : start) orders.lanes.push_back(Mark::of(cursor));
    orders.legs.push_back({.consignments = {{.count = count}}});
    OwnedJob job = create_job(tx, std::move(record), std::move(orders));
    tx.commit(Sync::later);  // Its first step is synced.
    return drive_job(manager, std::move(job), attendance, make_retry_pass);
}

}  // namespace qm

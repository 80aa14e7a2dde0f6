#include "libqm/reroute/trial_run.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/reroute/way_finder.h"

namespace qm {
namespace {

bool is_for_length(const Error& cause) {
    const Reason reason = cause.reason();
    return reason == Reason::msg_too_big_for_q || reason == Reason::msg_too_big_for_q_mgr ||
           reason == Reason::msg_too_big_for_channel;
}

/// A job leaves out the messages of a group that are too long. After any other refusal it moves no more of
/// them, so that none overtakes another.
class GroupTrial {
public:
    GroupTrial(Predictor& predictor, Plan& plan, Group& group)
        : predictor_(predictor), plan_(plan), group_(group) {}

    void offer(Batch batch) {
        for (bool stuck = false; !batch.empty() && !barred_;) {
            const std::size_t before = batch.size();
            std::optional<Error> refusal = move_first(batch);
            if (!refusal) continue;
            // A rate says that a consumer keeps up.
            const bool passes = refusal->reason() == Reason::q_full &&
                                plan_.request.options.messages_an_hour > 0 &&
                                !(stuck && batch.size() == before);
            stuck = batch.size() == before;
            passes ? suppose_consumer() : static_cast<void>(barred_ = std::move(refusal));
        }
        if (barred_) hold_back(batch.size(), *barred_);
    }

private:
    /// Takes off the batch what would move or is too long, up to the first refusal of another kind.
    std::optional<Error> move_first(Batch& batch) {
        std::vector<Mishap> mishaps;
        const auto hear = [&](Mishap mishap) {
            if (mishap.kind != Mishap::Kind::waiting) mishaps.push_back(std::move(mishap));
        };
        const Outcome outcome = predictor_.move(group_.way.entry, batch, hear, plan_.request.options.copy);
        predictor_.run_channels();
        Batch tried = batch.first(outcome.accepted + outcome.refused);
        if (outcome.refusal) {
            Batch refused = tried;
            refused.split_off(outcome.accepted);
            mishaps.push_back({Mishap::Kind::refused, std::move(refused), *outcome.refusal});
        }

        std::optional<Error> refusal;
        for (const Mishap& mishap : mishaps) {
            const storage::Slot first = mishap.messages.slots().find(0);
            if (is_for_length(mishap.cause) || !tried.slots().has(first)) continue;
            tried.keep(storage::Bitmap::range(0, first));
            refusal = mishap.cause;
        }
        batch.drop(tried.slots());
        for (const Mishap& mishap : mishaps) {
            Batch too_long = tried.only(mishap.messages.slots());
            if (too_long.empty()) continue;
            tried.drop(too_long.slots());
            hold_back(too_long.size(), mishap.cause);
            predictor_.tx().store().load(too_long);
            for (const storage::Slot slot : too_long.slots())
                group_.max_length = std::min<std::uint64_t>(group_.max_length.value_or(UINT64_MAX),
                                                            too_long.body(slot).size() - 1);
        }
        group_.moving += tried.size();
        return refusal;
    }

    void suppose_consumer() {
        predictor_.empty_queues();
        if (std::exchange(needs_consumer_, true)) return;
        plan_.notes.push_back(fmt::format("{} has room for {}: a consumer must keep up with the rate.",
                                          to_string(group_.way.prediction.destination),
                                          counted(group_.moving, "message")));
    }

    void hold_back(std::uint64_t count, const Error& cause) {
        const auto same = std::ranges::find(group_.unmoved, cause.reason(), &UnmovedMessages::reason);
        if (same == group_.unmoved.end())
            return group_.unmoved.push_back(
                UnmovedMessages::of(count, group_.way.prediction.destination, cause));
        same->count += count;
    }

    Predictor& predictor_;
    Plan& plan_;
    Group& group_;
    std::optional<Error> barred_;
    bool needs_consumer_ = false;
};

void try_out(Predictor& predictor, Plan& plan, const std::vector<Group*>& groups) {
    std::vector<GroupTrial> trials;
    std::map<NamedPlace, std::size_t> trial_of;
    for (Group* group : groups) {
        for (const NamedPlace& place : group->places) trial_of[place] = trials.size();
        trials.emplace_back(predictor, plan, *group);
    }
    Transaction& tx = predictor.tx();
    const RerouteOptions& options = plan.request.options;
    Scan scan{tx, visible_lanes(tx, plan.selection_count.source), plan.request.selection,
              Scan::Purpose::take};
    std::vector<storage::Cursor> counted_part = scan.place();
    for (storage::Cursor& cursor : counted_part)
        for (const Mark& mark : plan.selection_count.lanes)
            if (mark.lane() == cursor.lane) cursor.horizon = mark.horizon;
    scan.go_to(std::move(counted_part));
    scan.finish(tx, [&](Batch& batch) {
        const NamedPlace place = named_place(batch.descriptor, options);
        const auto trial = trial_of.find(place);
        if (trial == trial_of.end()) return;
        strip_headers(tx, batch.descriptor, options.strip, place);
        trials[trial->second].offer(std::move(batch));
    });
}

}  // namespace

void try_out_groups(Predictor& predictor, Plan& plan) {
    std::vector<Group*> in_place;
    std::vector<Group*> borrowing;
    for (Group& group : plan.groups)
        if (!group.way.prediction.failure && group.message_count.messages > 0)
            (group.way.objects ? borrowing : in_place).push_back(&group);
    if (!in_place.empty()) try_out(predictor, plan, in_place);
    for (Group* group : borrowing) {
        suppose_borrowed(predictor, *group->way.objects, group->way.prediction.remote.value(),
                         plan.selection_count.source);
        try_out(predictor, plan, {group});
    }
    if (const auto warning = predictor.warning_about_copies())
        plan.notes.push_back("Note that " + *warning + ".");
    if (!borrowing.empty()) predictor.start_again();
}

}  // namespace qm

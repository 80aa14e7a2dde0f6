#include "libqm/dead_letters/handler.h"

#include "libqm/channels/arrivals.h"
#include "libqm/channels/connection.h"
#include "libqm/dead_letters/attempts.h"
#include "libqm/dead_letters/departures.h"
#include "libqm/dead_letters/failed_messages.h"
#include "libqm/delivery/redirects.h"
#include "libqm/objects/handles.h"
#include "libqm/queues/history.h"
#include "libqm/rights/check.h"
#include "storage/system.h"

namespace qm {
namespace {

using Result = Handling::Result;
using Steady = std::chrono::steady_clock;

/// A waiting handler reads the whole queue this often, for messages that a consumer held when it last looked.
constexpr Duration rescan_interval = std::chrono::minutes{1};

std::string readable_queue(Manager& manager, const HandlerOptions& options) {
    Snapshot tx{manager};
    std::string queue = dead_letter_queue(tx, options.queue);
    require_rights(tx, {RequiredAuthority::on_queue(options.queue.empty() ? queue : options.queue,
                                                    options.dry_run ? Authority::browse : Authority::get)});
    resolve_for_get(tx, queue);
    if (!options.dry_run) require_shared_input(manager, queue);
    return queue;
}

std::string_view audited_as(Rule::Action action) {
    if (action == Rule::Action::retry) return "retry";
    return action == Rule::Action::discard ? "discard" : "forward";
}

}  // namespace

class Handler::State {
public:
    State(Manager& manager, const RulesTable& table, HandlerOptions options)
        : queue(readable_queue(manager, options)),
          manager_(manager),
          table_(table),
          options_(std::move(options)),
          ledger_(table, {queue, manager.name()}) {}

    /// A message whose last attempt under one rule fails goes on to the next rule, in a further pass.
    HandlerReport round() {
        Connection{manager_}.receive();
        gate_.forget_answers();
        round_start_ = storage::system().now();
        report_ = {.rules = std::vector<HandlerReport::Count>(table_.rules.size())};
        const bool whole = round_start_ >= std::min(next_due_, rescan_at_);
        if (whole) {
            next_due_ = Time::max();
            rescan_at_ = round_start_ + rescan_interval;
        }
        const std::int64_t floor = whole ? 0 : seen_to_;
        const std::int64_t end = horizon();
        if (std::exchange(seen_to_, end) != end) active_at_ = Steady::now();
        do {
            report_.waiting = report_.ignored = report_.unmatched = report_.no_header = 0;
            rules_used_up_ = false;
            pass(floor);
        } while (rules_used_up_ && !cancelled());
        if (std::exchange(acted_, false)) active_at_ = Steady::now();
        return report_;
    }

    bool wait_for_work() {
        while (!cancelled()) {
            const Time now = storage::system().now();
            if (now < round_start_) rescan_at_ = {};  // The clock has been set back.
            const Time look_at = std::min(next_due_, rescan_at_);
            if (now >= look_at || horizon() != seen_to_) return true;
            Duration patience = look_at - now;
            if (next_due_ == Time::max()) {
                const auto idle = std::chrono::duration_cast<Duration>(Steady::now() - active_at_);
                if (idle >= table_.wait) return false;
                patience = std::min(patience, table_.wait - idle);
            }
            arrivals_.begin(patience);
            arrivals_.wait(options_.pace.cancelled);
        }
        return false;
    }

    const std::string queue;

private:
    [[nodiscard]] bool cancelled() const { return options_.pace.cancelled && options_.pace.cancelled(); }

    /// Throws Error once the manager is ended or gets are inhibited, which is how a handler is told to stop.
    std::int64_t horizon() {
        Snapshot tx{manager_};
        resolve_for_get(tx, queue);
        return tx.store().state({queue}).horizon;
    }

    void pass(std::int64_t floor) {
        const storage::Cursor start{
            .lane = {queue}, .horizon = seen_to_, .floor = floor, .unclaimed_only = true};
        Pace pace = options_.pace;
        pace.progress = [&](const MoveTally& tally) {
            for (const auto& [batch, handling] : std::exchange(unlogged_, {})) options_.log(batch, handling);
            gate_.ask_other_managers(manager_.home());
            if (options_.pace.progress) options_.pace.progress(tally);
        };
        Mover mover{Scan{{start}, {}, Scan::Purpose::take}, move_rules()};
        Connection{manager_}.move(mover, pace, [&](Transaction& tx) { logbook_.write(tx); });
    }

    /// The mover deals with one batch at a time, so `current_` is what `direct` chose for it.
    MoveRules move_rules() {
        MoveRules rules{.on_refusal = MoveRules::OnRefusal::go_on};
        rules.direct = [this](Transaction& tx, Descriptor& descriptor) { return direct(tx, descriptor); };
        rules.veto = [this](Transaction& tx, Delivery& delivery, const Address& target,
                            const Descriptor& sent) {
            return gate_.refusal(tx, delivery, target,
                                 current_.rule->checks_user ? std::optional{sent.user} : std::nullopt);
        };
        rules.after_staying = [this](Transaction& /*tx*/, const Batch& batch) { count(batch, current_); };
        rules.after_moving = [this](Transaction& /*tx*/, const Batch& batch, const Target& target) {
            logbook_.note(audited_as(current_.rule->action), batch, target);
            acted_ = true;
            count(batch, current_);
        };
        rules.after_refusal = rules.after_blocking = [this](Transaction& tx, const Batch& batch,
                                                            const Error& cause) { refuse(tx, batch, cause); };
        return rules;
    }

    Target direct(Transaction& tx, Descriptor& descriptor) {
        current_ = ledger_.next(descriptor, tx.now(), round_start_);
        if (current_.result != Result::done) return Stay{};
        const Rule& rule = *current_.rule;
        if (rule.action == Rule::Action::retry) {
            current_.target = redirector_.retry(tx, descriptor);
        } else if (rule.action == Rule::Action::forward) {
            current_.target = rule.forward_address(descriptor);
            note_destination(tx, descriptor, current_.target);
            if (!rule.keeps_header) retire_dead_letter_header(descriptor);
        }
        if (options_.dry_run) return Stay{};
        if (rule.action == Rule::Action::discard) return Discard{};
        ledger_.record(descriptor, rule, current_.attempt, tx.now());
        return current_.target;
    }

    void refuse(Transaction& tx, Batch batch, const Error& cause) {
        Handling handling = current_;
        handling.result = Result::refused;
        handling.refusal = cause;
        const Rule& rule = *handling.rule;
        // A way that leads back to the queue would do so every time.
        const std::uint32_t made =
            cause.reason() == Reason::max_activities ? rule.attempts : handling.attempt;
        ledger_.record(batch.descriptor, rule, made, tx.now());
        note_refusal(tx, batch, handling.target, cause);
        tx.store().amend(batch);
        acted_ = true;
        count(batch, handling);

        // Most refusals lead nowhere new, and need no further pass.
        const Handling after = ledger_.next(batch.descriptor, tx.now(), round_start_);
        if (after.result == Result::done) {
            rules_used_up_ = true;
        } else {
            count(batch, after);
        }
    }

    void count(const Batch& batch, const Handling& handling) {
        switch (handling.result) {
            case Result::done: count_of(*handling.rule).done += batch.size(); break;
            case Result::refused:
                count_of(*handling.rule).refused += batch.size();
                if (!count_of(*handling.rule).refusal) count_of(*handling.rule).refusal = handling.refusal;
                break;
            case Result::waiting:
                report_.waiting += batch.size();
                next_due_ = std::min(next_due_, handling.due);
                break;
            case Result::ignored: report_.ignored += batch.size(); break;
            case Result::unmatched: report_.unmatched += batch.size(); break;
            case Result::no_header: report_.no_header += batch.size(); break;
        }
        const bool acted = handling.result == Result::done || handling.result == Result::refused;
        if (options_.log && (acted || options_.dry_run)) unlogged_.emplace_back(batch, handling);
    }

    HandlerReport::Count& count_of(const Rule& rule) { return report_.rules[ledger_.index_of(rule)]; }

    Manager& manager_;
    const RulesTable& table_;
    HandlerOptions options_;
    AttemptLedger ledger_;
    Redirector redirector_;
    Gate gate_{queue};
    Logbook logbook_{queue};
    Arrivals arrivals_{manager_};

    Time round_start_;
    HandlerReport report_;
    Handling current_;
    bool rules_used_up_ = false;
    bool acted_ = false;
    std::vector<std::pair<Batch, Handling>> unlogged_;

    /// The arrival number after the last message that a round has covered.
    std::int64_t seen_to_ = 0;
    Time next_due_ = Time::max();
    Time rescan_at_;
    /// When a message last arrived or was acted on.
    Steady::time_point active_at_ = Steady::now();
};

Handler::Handler(Manager& manager, const RulesTable& table, HandlerOptions options)
    : state_(std::make_unique<State>(manager, table, std::move(options))) {}

Handler::~Handler() = default;

const std::string& Handler::queue() const {
    return state_->queue;
}

HandlerReport Handler::round() {
    return state_->round();
}

bool Handler::wait_for_work() {
    return state_->wait_for_work();
}

}  // namespace qm

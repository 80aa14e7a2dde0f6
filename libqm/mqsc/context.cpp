#include "libqm/mqsc/context.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "libqm/channels/connection.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"

namespace qm::mqsc {

Context::Context(Manager* manager, Settings settings) : manager_(manager), settings_(settings) {}
Context::~Context() = default;

Transaction& Context::tx() {
    if (!tx_)
        tx_ = only_reads_ || settings_.dry_run ? std::make_shared<Snapshot>(*manager_)
                                               : std::make_shared<Transaction>(*manager_);
    return *tx_;
}

void Context::begin_command(bool only_reads) {
    only_reads_ = only_reads;
    if (tx_ && tx_->is_snapshot() && !only_reads && !settings_.dry_run) commit();
}

Manager& Context::manager() {
    if (settings_.dry_run) throw std::logic_error("a dry run cannot commit");
    commit();
    return *manager_;
}

void Context::catch_up() {
    if (settings_.dry_run || !(needs_forwarding_ || may_have_traffic_)) return;
    commit();
    forward_changes();
    Connection{*manager_}.receive();
    may_have_traffic_ = false;
}

void Context::catch_up_with_traffic() {
    if (may_have_traffic_) catch_up();
}

void Context::expect_traffic() {
    needs_forwarding_ = may_have_traffic_ = started_traffic_ = true;
}

void Context::expect_idle_channel() {
    needs_forwarding_ = started_traffic_ = true;
}

void Context::reply(Amq message, Row row) {
    results_.back().replies.emplace_back(message, "", std::move(row));
}

void Context::changed(Amq message, std::vector<Change> changes) {
    reply(message);
    results_.back().changed = true;
    results_.back().changes = std::move(changes);
    needs_forwarding_ = true;
}

void Context::unchanged(Amq message) {
    reply(message);
    results_.back().changed = false;
}

void Context::already(bool ignore_state, Amq success, const Refusal& refusal) {
    if (!ignore_state && !settings_.idempotent) throw refusal;
    unchanged(success);
}

void Context::note(std::string text) {
    if (!text.empty()) results_.back().notes.push_back(std::move(text));
}

Object Context::require(ObjectClass object_class, std::string_view name, Amq missing) {
    auto object = find_object(tx(), object_class, name);
    if (!object) throw not_found(object_class, name, missing);
    return std::move(*object);
}

Refusal Context::not_found(ObjectClass object_class, std::string_view name, Amq missing) {
    if (hints_left_ == 0) return Refusal(missing, name);
    --hints_left_;
    const std::string hint = near_miss(tx(), object_class, name);
    return hint.empty() ? Refusal(missing, name)
                        : Refusal(missing, name, unknown_object(tx(), object_class, name, hint));
}

void Context::commit() {
    if (const auto open = std::move(tx_)) open->commit();
    committed_ = results_.empty() ? 0 : results_.size() - 1;
}

/// A sender that is started before its peer exists is normal. One that leaves messages waiting is news, and
/// so is a store or a spool that fails.
bool Context::is_news(const Stall& stall) {
    const bool own = stall.manager == manager_->name();
    if (stall.transmission_queue.empty() && stall.task.empty()) return own || started_traffic_;
    if (!started_traffic_ || !own || stall.channel.empty()) return false;
    return Snapshot{*manager_}.store().depth(stall.transmission_queue) > 0;
}

void Context::forward_changes() {
    if (!std::exchange(needs_forwarding_, false)) return;
    stalls_ = Connection{*manager_}.run_after_change();
    std::erase_if(stalls_, [&](const Stall& stall) { return !is_news(stall); });
}

}  // namespace qm::mqsc

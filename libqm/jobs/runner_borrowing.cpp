// How a job borrows objects, watches their channel, and puts them back.

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/jobs/flight.h"
#include "libqm/jobs/pass.h"
#include "libqm/jobs/runner.h"
#include "libqm/objects/catalog.h"
#include "libqm/rights/audit.h"

namespace qm {
namespace {

void audit_changes(Transaction& tx, JobNumber job, const std::vector<Change>& changes, bool restoring) {
    for (const Change& change : changes)
        audit(tx, {change.type == "QREMOTE" ? "alter qremote" : "alter channel", change.name,
                   fmt::format("{}({}), {} by reroute job {}", change.attribute,
                               restoring ? change.before : change.after, restoring ? "put back" : "borrowed",
                               job)});
}

bool is_local_queue(Transaction& tx, std::string_view name) {
    const auto queue = find_object(tx, ObjectClass::queue, name);
    return queue && queue->type == ObjectType::local_queue;
}

}  // namespace

void Runner::borrow_objects(Transaction& tx) {
    const std::string& channel = leg().objects->channel;
    const bool held = std::ranges::count(job().held, channel, &HeldChannel::name) > 0;
    if (held) end_lease(tx, ObjectClass::channel, channel);
    try {
        if (const Outbound link = load_outbound(tx, channel); held && !link.unacked.empty())
            throw Error{Reason::object_in_use, answer_awaited(link),
                        "Try again when it has, or borrow another channel."};
        progress().borrowed = borrow(tx, *leg().objects, leg().remote, job().source);
    } catch (const Error& cause) {
        if (held) take_lease(tx, ObjectClass::channel, channel, job().number);
        return bar_leg(cause);
    }
    if (!readdresses(job(), leg())) set_channel_mode(tx, channel, ChannelMode::started);
    // If the clock has been set back, an old dead letter would pass for one of this leg's.
    if (Outbound link = load_outbound(tx, channel); link.dead_letter_time >= progress().began) {
        link.dead_letter_time = progress().began - Duration{1};
        save_outbound(tx, link);
    }
    audit_changes(tx, job().number, changes_under(tx, *progress().borrowed), false);
    lease_objects(tx, *progress().borrowed, job().number);
}

void Runner::heed_channel(Transaction& tx) {
    if (!progress().borrowed) return;
    const Outbound link = load_outbound(tx, leg().objects->channel);
    if (link.dead_letter && link.dead_letter_time >= progress().began) {
        progress().dead_lettered = true;
        bar_leg(Error{link.dead_letter->reason, link.dead_letter->what,
                      fmt::format("To see which: qmdlq list -m {}", shell_quoted(link.peer))});
    }
    if (has_met_refusal(link)) bar_leg(link.trouble->error());
}

bool Runner::gives_up_leg() {
    return job().undoing || progress().consignments.front().barred;
}

void Runner::set_borrowed_channel(Transaction& tx, ChannelMode mode) {
    if (channel_mode(tx, leg().objects->channel) == mode) return;
    set_channel_mode(tx, leg().objects->channel, mode);
    save_job(tx, job());
    ++steps_;
}

bool Runner::clear_channel(Transaction& tx) {
    const Borrowable& objects = *leg().objects;
    heed_channel(tx);
    try {
        if (!gives_up_leg() && channel_mode(tx, objects.channel) != ChannelMode::started) {
            require_no_other_traffic(tx, objects, leg().remote);
            set_borrowed_channel(tx, ChannelMode::started);
        }
    } catch (const Error& cause) {
        bar_leg(cause);
    }
    if (gives_up_leg()) {
        set_borrowed_channel(tx, ChannelMode::stopped);
        start_recall(tx, objects.channel);
    }
    const Outbound link = load_outbound(tx, objects.channel);
    waiting_for_ = answer_awaited(link);
    if (!gives_up_leg()) return tx.store().depth(objects.transmission_queue) == 0;
    return link.unacked.empty() && return_messages(tx);
}

bool Runner::return_messages(Transaction& tx) {
    if (!job().copy && !is_local_queue(tx, job().source)) {
        waiting_for_ = fmt::format(
            "its messages must go back to {}, which has been deleted. Define it again.", job().source);
        return false;
    }
    std::uint64_t returned = 0;
    MessageList messages;
    for (std::uint64_t index = job().undo_pages; index > progress().first_undo_page; --index)
        returned += bring_back(tx, job(), index - 1, messages);
    progress().consignments.front().moved -= returned;
    job().undoing ? record().undone += returned : record().moved -= returned;
    audit(tx,
          {"return", job().source,
           fmt::format("job {}, from {}", job().number, leg().objects->transmission_queue)},
          std::move(messages));
    return true;
}

void Runner::return_objects(Transaction& tx) {
    const BorrowedRoute& borrowed = *progress().borrowed;
    end_leases(tx, borrowed);
    const auto held = std::ranges::find(record().held, borrowed.objects.channel, &HeldChannel::name);
    if (owned_.orders.options.keep_definitions && !gives_up_leg()) {
        if (held != record().held.end()) record().held.erase(held);
        return;
    }
    audit_changes(tx, job().number, changes_under(tx, borrowed), true);
    put_back(tx, borrowed);
    if (held != record().held.end()) take_lease(tx, ObjectClass::channel, held->name, job().number);
}

}  // namespace qm

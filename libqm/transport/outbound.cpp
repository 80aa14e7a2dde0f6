#include "libqm/transport/outbound.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libqm/base/names.h"
#include "libqm/base/report_options.h"
#include "libqm/base/text.h"
#include "libqm/state/dead_letter_notice.h"
#include "libqm/transport/spool.h"

namespace qm {
namespace {

constexpr std::uint64_t window_bytes = 32 << 20;
constexpr std::size_t window_packets = 1024;
/// After a refusal, the window is whole again in three round trips.
constexpr std::uint64_t first_allowance = 16 << 10;
constexpr std::uint64_t allowance_growth = 16;

/// Whether the receipt tells of the very messages that this end sent.
bool agrees(const Outbound& link, const Receipt& receipt) {
    if (receipt.accepted > link.numbered()) return false;
    if (receipt.accepted < link.acknowledged)
        return !receipt.closed;  // Only a late acknowledgement may be behind.
    if (receipt.accepted == link.acknowledged) return link.token == Token{} || receipt.token == link.token;
    return std::ranges::lower_bound(link.unacked, receipt.accepted, {}, &UnackedPacket::through)->token ==
           receipt.token;
}

StoredError dead_lettered_by(const Outbound& link, Reason reason, const Address& destination) {
    return {reason,
            fmt::format("{} dead-lettered a message for {}", link.peer, printable(to_string(destination)))};
}

/// Where a receipt does not say which messages it newly dead-lettered, any that it newly accepts may be one.
std::vector<DeadRun> new_dead_runs(const Outbound& link, const Receipt& receipt) {
    // The runs also cover messages that were discarded, which the count leaves out.
    if (!receipt.dead_runs.empty() || receipt.dead_lettered <= link.dead_lettered) return receipt.dead_runs;
    return {{link.acknowledged + 1, receipt.accepted, receipt.dead_letter_reason}};
}

/// `first` is the number of the batch's first message.
void add_dead_letters(DeadLetterNotice& notice, const Outbound& link, const std::vector<DeadRun>& runs,
                      const Batch& batch, std::uint64_t first) {
    for (const DeadRun& run : runs) {
        if (run.last < first || run.first >= first + batch.size()) continue;
        Batch dead = batch.first(run.last + 1 - first);
        dead.split_off(std::max(run.first, first) - first);
        const Address destination = batch.descriptor.transmission.value_or(Transmission{}).destination;
        notice.add(dead,
                   has_option(batch.descriptor, ReportOption::discard)
                       ? StoredError{run.reason,
                                     fmt::format(
                                         "{} could not deliver a message for {}, which asked to be discarded",
                                         link.peer, printable(to_string(destination)))}
                       : dead_lettered_by(link, run.reason, destination));
    }
}

void remove_accepted(Transaction& tx, Outbound& link, const Receipt& receipt) {
    std::uint64_t count = receipt.accepted - link.acknowledged;
    if (count == 0) return;
    link.traffic.messages += count;
    link.traffic.last = link.last_try = tx.now();
    const std::vector<DeadRun> dead_runs = new_dead_runs(link, receipt);
    DeadLetterNotice notice;
    for (storage::Cursor cursor{link.sent_lane()}; count > 0;) {
        auto batch = tx.store().next(cursor);
        if (!batch) storage::codec::malformed();
        batch->keep(batch->slots().first(count));
        add_dead_letters(notice, link, dead_runs, *batch, receipt.accepted + 1 - count);
        count -= batch->size();
        link.traffic.bytes += batch->weight();
        tx.store().remove(*batch);
    }
    post_notice(tx, std::move(notice));
    link.acknowledged = receipt.accepted;
    link.token = receipt.token;
    link.traffic.packets += std::erase_if(
        link.unacked, [&](const UnackedPacket& packet) { return packet.through <= receipt.accepted; });
}

}  // namespace

bool window_is_full(const Outbound& link) {
    std::uint64_t bytes = 0;
    for (const UnackedPacket& packet : link.unacked) bytes += packet.bytes;
    return bytes >= (link.allowance > 0 ? link.allowance : window_bytes) ||
           link.unacked.size() >= window_packets;
}

std::uint64_t apply_receipt(Transaction& tx, Outbound& link, std::uint64_t epoch, const Receipt& receipt) {
    if (epoch < link.epoch || link.diverged || (epoch == link.epoch && !link.open)) return 0;
    if (receipt.state_lost && epoch == link.epoch) {
        mark_diverged(tx, link,
                      fmt::format("{} lacks messages that it had acknowledged, or has some that {} does not "
                                  "remember sending: one of them has been put back to an earlier state",
                                  link.peer, tx.manager_name()));
        return 0;
    }
    if (epoch > link.epoch || !agrees(link, receipt)) {
        link.epoch = epoch;
        mark_diverged(tx, link,
                      fmt::format("{} has been put back to an earlier state: {} has accepted messages "
                                  "that it does not remember sending",
                                  tx.manager_name(), link.peer));
        return 0;
    }
    if (receipt.accepted < link.acknowledged) return 0;

    if (receipt.accepted > link.acknowledged && !receipt.trouble) link.allowance *= allowance_growth;
    if (link.allowance >= window_bytes) link.allowance = 0;
    remove_accepted(tx, link, receipt);
    link.set_trouble(receipt.trouble ? std::optional{receipt.trouble->error()} : std::nullopt);
    link.paused = receipt.trouble && !receipt.closed;
    if (receipt.closed) {
        release(tx, link);
        link.refused = receipt.trouble.has_value();
        if (link.refused) link.allowance = first_allowance;
        link.last_try = tx.now();
    }
    if (receipt.dead_lettered <= link.dead_lettered) return 0;
    link.dead_letter_time = tx.now();
    link.dead_letter = dead_lettered_by(link, receipt.dead_letter_reason, receipt.dead_letter_destination);
    return receipt.dead_lettered - std::exchange(link.dead_lettered, receipt.dead_lettered);
}

void recall(Transaction& tx, Outbound& link) {
    if (link.unacked.empty() || link.diverged) return;
    link.recalling = true;
    link.last_try = {};
    tx.note_outgoing();
}

void release(Transaction& tx, Outbound& link) {
    // Some at a time and from the back, so that memory stays bounded and the order is kept.
    std::vector<storage::Cursor> starts;
    constexpr std::size_t at_once = 4096;
    storage::Cursor cursor{link.sent_lane()};
    const auto read_some = [&](storage::Cursor& from) {
        std::vector<Batch> batches;
        for (std::optional<Batch> batch; batches.size() < at_once && (batch = tx.store().next(from));)
            batches.push_back(std::move(*batch));
        return batches;
    };
    do starts.push_back(cursor);
    while (read_some(cursor).size() == at_once);
    for (; !starts.empty(); starts.pop_back())
        tx.store().prepend({link.queue, Lane::Kind::ready, link.lane_tag}, read_some(starts.back()));
    tx.store().clear(link.sent_lane());

    // Whether or not this commits, the files can go: a shipment that is still wanted is sent again.
    for (const UnackedPacket& packet : link.unacked)
        withdraw_from_spool(tx.manager().home(), link.peer, packet.token);
    link.unacked.clear();
    link.resend_from = 0;
    link.new_peer_key.reset();
    link.frees_if_peer_is_new = false;
    link.open = false;
    link.recalling = false;
    link.diverged = false;
}

void mark_diverged(Transaction& tx, Outbound& link, std::string_view why) {
    link.diverged = true;
    link.recalling = false;
    link.set_trouble(Error{Reason::channel_config_error, std::string{why},
                           "Check what has arrived. Then go on, though waiting messages may arrive twice: " +
                               mqsc_line(tx.manager_name(), "RESET CHANNEL", link.channel)});
}

}  // namespace qm

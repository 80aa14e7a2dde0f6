#include "libqm/dead_letters/archive.h"

#include <fmt/format.h>

#include <set>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/dead_letters/departures.h"
#include "libqm/messages/get.h"
#include "libqm/predict/predictor.h"
#include "libqm/queues/batches.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/selection_text.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "storage/model/packer.h"

namespace qm {
namespace {

/// An edit stamps the original with one time, as both edited and archived.
bool is_original_of_edit(const Descriptor& descriptor) {
    return descriptor.recovery.edited != Time{} && descriptor.recovery.edited == descriptor.recovery.archived;
}

void require_no_current_version(Transaction& tx, const std::string& queue, const MessageId& id) {
    const auto holds_one = [&](const std::vector<Lane>& lanes) {
        for (Scan scan{tx, lanes, only(Versions::current, {.ids = {{id}}}), Scan::Purpose::browse};
             !scan.done();)
            if (!scan.read(tx, false).empty()) return true;
        return false;
    };
    const bool archived = holds_one({archive_of(queue)});
    if (!archived && !holds_one(free_lanes(tx, queue))) return;
    const std::string options = fmt::format("-m {} --queue {} --id {}", shell_quoted(tx.manager_name()),
                                            shell_quoted(queue), to_hex(id));
    throw Error{Exit::refused,
                fmt::format("another version of message {} is {}, and both could be delivered", to_hex(id),
                            to_string(archived ? FailureState::archived : FailureState::unresolved)),
                fmt::format("Remove that one first: {}qmdlq discard {}",
                            archived ? fmt::format("qmdlq restore {} && ", options) : "", options)};
}

MoveTally move_audited(const FailedMessages& messages, std::string_view action, const Pace& pace,
                       std::function<Target(Transaction&, Descriptor&)> direct) {
    Logbook logbook{messages.queue(), to_string(messages.selection())};
    const auto note = [&](Transaction& /*tx*/, const Batch& batch, const Target& target) {
        logbook.note(action, batch, std::holds_alternative<Discard>(target) ? target : Stay{});
    };
    Mover mover{
        messages.take(),
        {.direct = std::move(direct), .on_refusal = MoveRules::OnRefusal::go_on, .after_moving = note}};
    Connection{messages.manager()}.move(mover, pace, [&](Transaction& tx) { logbook.write(tx); });
    return mover.tally();
}

}  // namespace

MoveTally archive(const FailedMessages& messages, const Pace& pace) {
    return move_audited(messages, "archive", pace, [&](Transaction& tx, Descriptor& descriptor) -> Target {
        descriptor.recovery.archived = tx.now();
        return archive_of(messages.queue());
    });
}

MoveTally restore(const FailedMessages& messages, const Pace& pace) {
    return move_audited(messages, "restore", pace, [&](Transaction& tx, Descriptor& descriptor) -> Target {
        if (is_original_of_edit(descriptor)) descriptor.recovery.edited = {};
        const Time archived = std::exchange(descriptor.recovery.archived, {});
        if (descriptor.expires != Time{}) descriptor.expires += tx.now() - archived;
        return Address{messages.queue(), tx.manager_name()};
    });
}

MoveTally plan_restore(const FailedMessages& messages) {
    Scan scan = messages.look(false);
    Predictor predictor{messages.manager(), Predictor::Purpose::put};
    const Address queue{messages.queue(), messages.manager().name()};
    MoveTally tally;
    scan.finish(predictor.tx(), [&](Batch& batch) {
        while (!batch.empty()) {
            // As copies, since an archive's messages do not count in the depth that they leave.
            const Outcome outcome = predictor.move(
                queue, batch, [](const Mishap& /*mishap*/) {}, true);
            tally.moved += outcome.accepted;
            if (!outcome.refusal) return;
            if (tally.refusals.empty())
                tally.refusals.push_back(UnmovedMessages::of(0, queue, *outcome.refusal));
            tally.refusals.front().count += outcome.refused;
            batch.split_off(outcome.accepted + outcome.refused);
        }
    });
    return tally;
}

Selection only(Versions versions, Selection selection) {
    selection.descriptor_test = [versions,
                                 test = std::move(selection.descriptor_test)](const Descriptor& descriptor) {
        return is_original_of_edit(descriptor) == (versions == Versions::originals) &&
               (!test || test(descriptor));
    };
    return selection;
}

void require_sole_versions(const FailedMessages& originals) {
    std::set<MessageId> seen;
    originals.survey([&](Transaction& tx, const Batch& batch) {
        for (const storage::Slot slot : batch.slots()) {
            const MessageId id = batch.id(slot);
            if (!seen.insert(id).second)
                throw Error{
                    Exit::refused,
                    fmt::format("message {} has several originals, and each would be delivered", to_hex(id)),
                    "Select one: -n 1 is the earliest, and qmdlq list --state archived shows them all."};
            require_no_current_version(tx, originals.queue(), id);
        }
    });
}

MoveTally discard(const FailedMessages& messages, const Pace& pace) {
    if (messages.state() == FailureState::pending)
        throw Error{Exit::usage, "pending messages cannot be discarded: they have left the dead-letter queue",
                    "Take them off the queue that they are on with qmget."};
    return move_audited(messages, "discard", pace,
                        [](Transaction& /*tx*/, Descriptor& /*descriptor*/) -> Target { return Discard{}; });
}

void replace_body(Getter& getter, std::string body) {
    getter.settle_by([&](Transaction& tx, const Batches& held) {
        const Batch& claimed = held.at(0);
        const std::string& queue = claimed.lane().queue;
        require_rights(tx, {RequiredAuthority::on_queue(queue, Authority::put)});
        const MessageId id = claimed.id(*claimed.slots().begin());

        Batch original = claimed;
        original.descriptor.recovery.archived = original.descriptor.recovery.edited = tx.now();
        tx.store().append(archive_of(queue), original, storage::Order::arrival);
        tx.store().remove(claimed);

        Descriptor descriptor = claimed.descriptor;
        descriptor.recovery.edited = tx.now();
        storage::Packer packer;
        packer.describe(descriptor, id);
        packer.adopt(std::move(body));
        const Outcome outcome = Delivery{tx}.put({queue, tx.manager_name()}, packer.take().front());
        if (outcome.refusal) throw Error{*outcome.refusal};
        MessageList edited;
        edited.add(claimed);
        audit(tx, {.action = "edit", .object = queue, .detail = "id " + to_hex(id)}, std::move(edited));
    });
}

void check_new_body(const FailedMessages& messages, std::size_t length) {
    Snapshot tx{messages.manager()};
    Delivery delivery{tx};
    const Address queue{messages.queue(), tx.manager_name()};
    if (auto refusal = delivery.never_takes(queue, 1)) throw Error{*refusal};
    if (length > delivery.length_limit(queue)) throw delivery.too_long(queue, length);
}

}  // namespace qm

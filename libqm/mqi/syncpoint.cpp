#include "libqm/mqi/syncpoint.h"

#include <algorithm>

#include "libqm/base/report_options.h"
#include "libqm/channels/connection.h"
#include "libqm/delivery/delivery.h"
#include "libqm/messages/put_context.h"
#include "libqm/mqi/commands.h"
#include "libqm/mqi/log.h"
#include "libqm/mqi/open.h"
#include "libqm/objects/running.h"
#include "libqm/objects/topic_string.h"
#include "libqm/pcf/command_server.h"
#include "storage/failure.h"
#include "storage/model/packer.h"

namespace qm::mqi {
namespace {

constexpr Layout<MQBO> bo_layout{"MQBO", {MQBO_DEFAULT}, MQRC_BO_ERROR};
constexpr Layout<MQSTS> sts_layout{
    "MQSTS", {MQSTS_DEFAULT}, MQRC_STS_ERROR, {MQSTS_LENGTH_1, MQSTS_LENGTH_2}};

/// The most asynchronous puts that wait to be checked, which bounds the length of the snapshot that does so.
constexpr std::size_t max_unchecked = 256;

/// What the store says of a put, before it is made.
struct Admission {
    Stored stored;
    bool is_persistent = false;
    bool is_command = false;
};

/// A message that has nowhere to go counts as persistent, unless it says that it is not.
bool is_persistent_at(const Route& route, const Descriptor& message) {
    if (message.persistence != Descriptor::queue_default) return message.persistence == MQPER_PERSISTENT;
    return route.failure || route.steps.front().object.is("DEFPSIST", "YES");
}

void authorise_put_one(Transaction& tx, const Session& session, const Outbound& message) {
    if (message.open_options)
        authorise(tx, session, message.address, *message.open_options, message.alternate_user);
}

Admission admit(Session& session, Delivery& delivery, Outbound& message) {
    Transaction& tx = delivery.tx();
    Descriptor& descriptor = message.descriptor;
    const Route& route = delivery.route(message.address);
    if (route.failure && route.failure->reason() == Reason::unknown_object_name)
        refuse(MQRC_Q_DELETED, route.failure->what());
    if (route.failure) throw Error{*route.failure};
    const Object& queue = route.queue();
    if (queue.type == ObjectType::model_queue)
        refuse(MQRC_Q_TYPE_ERROR, "MQPUT1 cannot put to a model queue");
    if (descriptor.publication.retain && !route.publishes())
        refuse(MQRC_OPTIONS_ERROR, "only a publication can be retained");
    const bool is_persistent = is_persistent_at(route, descriptor);
    if (is_persistent && !route.publishes() && queue.type == ObjectType::local_queue &&
        queue.is("DEFTYPE", "TEMPDYN"))
        refuse(MQRC_PERSISTENT_NOT_ALLOWED, fmt::format("queue {} is temporary", queue.name));
    if (!descriptor.reply_to.queue.empty() && descriptor.reply_to.manager.empty())
        descriptor.reply_to = reply_address(tx, descriptor.reply_to.queue);
    PutContext context{tx, session.user, session.application};
    if (asks_for_reports(descriptor)) {
        require_reply_queue(tx, session, descriptor.reply_to);
        context.allow_reports_to(descriptor.reply_to);
    }
    context.complete(descriptor);
    const bool is_command = !route.onward && queue.name == pcf::command_queue && command_server_runs(tx);
    if (is_command) authorise_command(tx, session, message);
    return {{resolved_names(tx, route, message.open_options.value_or(0))}, is_persistent, is_command};
}

Warning warning_for(const Outbound& message, std::uint64_t unheard) {
    return message.warns_if_unheard && unheard > 0 ? MQRC_NO_SUBS_MATCHED : MQRC_NONE;
}

Stored store_now(Session& session, Outbound& message, bool syncs) {
    Transaction tx{session.manager};
    Delivery delivery{tx};
    if (message.handle) delivery.belong_to(*message.handle);
    authorise_put_one(tx, session, message);
    Admission admission = admit(session, delivery, message);
    if (admission.is_command) {
        tx.commit(Sync::later);
        run_command(session, message);
        return admission.stored;
    }
    storage::Packer packer;
    packer.describe(message.descriptor, message.id);
    packer.adopt(std::move(message.body));
    if (const Outcome outcome = delivery.put(message.address, packer.take().front()); outcome.refusal)
        throw Error{*outcome.refusal};
    // A cluster has chosen by now.
    admission.stored = {resolved_names(tx, delivery.route(message.address), message.open_options.value_or(0)),
                        warning_for(message, delivery.publications().unheard)};
    Connection connection{session.manager};
    syncs&& admission.is_persistent ? connection.commit(tx) : tx.commit(Sync::later);
    connection.forward();
    return admission.stored;
}

/// Tries puts to one address on a snapshot, and adds them to the unit of work.
class Trial {
public:
    Trial(Session& session, Snapshot& tx, const Outbound& first)
        : session_(session),
          opened_(opening_of(first)),
          binding_(first.handle ? *first.handle : OpenHandle{}),
          delivery_(tx) {
        authorise_put_one(tx, session, first);
        delivery_.belong_to(binding_);
    }

    [[nodiscard]] bool serves(const Outbound& message) const { return opened_ == opening_of(message); }

    Stored add(Outbound& message) {
        Admission admission = admit(session_, delivery_, message);
        if (admission.is_command) {
            session_.pending.commands.push_back(message);
            return admission.stored;
        }
        const std::uint64_t unheard = delivery_.publications().unheard;
        session_.unit.put(delivery_, message);
        admission.stored.warning = warning_for(message, delivery_.publications().unheard - unheard);
        session_.pending.is_persistent |= admission.is_persistent;
        return admission.stored;
    }

private:
    using Opening = std::tuple<Address, std::optional<MQLONG>, std::string>;
    static Opening opening_of(const Outbound& message) {
        return {message.address, message.open_options, message.alternate_user};
    }

    Session& session_;
    Opening opened_;
    /// A copy, as only the commit may bind the handle to a member of a cluster.
    OpenHandle binding_;
    Delivery delivery_;
};

/// Runs `put`, and counts its outcome. Returns whether it succeeded.
bool count_outcome(Session& session, const Address& address, const std::function<Stored()>& put) {
    MQSTS& status = session.async_status;
    MQLONG completion = MQCC_FAILED, reason = MQRC_NONE;
    try {
        reason = put().warning;
        completion = reason == MQRC_NONE ? MQCC_OK : MQCC_WARNING;
    } catch (const Error& refusal) {
        if (refusal.reason() == Reason::q_mgr_not_available) throw;
        reason = reason_for(refusal);
        log_warning("an asynchronous put failed: " + refusal.summary());
    }
    MQLONG& count = completion == MQCC_OK        ? status.PutSuccessCount
                    : completion == MQCC_WARNING ? status.PutWarningCount
                                                 : status.PutFailureCount;
    if (count < INT32_MAX) ++count;
    if (completion > status.CompCode) {
        status.CompCode = completion;
        status.Reason = reason;
        status.ObjectType = topic_of(address) ? MQOT_TOPIC : MQOT_Q;
        set_text(status.ObjectName, topic_of(address) ? "" : address.queue);
        set_text(status.ObjectQMgrName, address.manager);
    }
    return completion != MQCC_FAILED;
}

Session::Pending end_unit(Session& session, bool is_committed) {
    for (auto& [number, handle] : session.handles) {
        if (!is_committed && handle.groups_before_unit) handle.groups = *handle.groups_before_unit;
        handle.groups_before_unit.reset();
        handle.taken.reset();
    }
    if (session.pending.has_closed_queue) delete_abandoned_queues(session.manager);
    return std::exchange(session.pending, {});
}

/// The program takes its unit for undone, so even if the backout fails too, MQDISC must not commit it.
[[noreturn]] void refuse_to_commit(Session& session, const Error& cause) {
    session.pending.is_doomed = true;
    back_out(session);
    refuse(MQRC_BACKED_OUT, cause.summary(), cause.cure());
}

}  // namespace

void check_unseen_puts(Session& session) {
    Session::Pending& pending = session.pending;
    if (pending.unchecked.empty()) return;
    Snapshot tx{session.manager, Sync::later};
    // If the store fails part of the way, the rest are lost to the unit.
    bool is_doomed = std::exchange(pending.is_doomed, true);
    std::optional<Trial> trial;
    const auto add = [&](Outbound& message) {
        if (!trial || !trial->serves(message)) trial.emplace(session, tx, message);
        return trial->add(message);
    };
    for (Outbound& message : std::exchange(pending.unchecked, {}))
        if (!count_outcome(session, message.address, [&] { return add(message); }))
            is_doomed |= is_persistent_at(resolve(tx, message.address), message.descriptor);
    pending.is_doomed = is_doomed;
}

Stored store(Session& session, Outbound message, bool in_unit) {
    if (!in_unit) return store_now(session, message, true);
    check_unseen_puts(session);
    Snapshot tx{session.manager, Sync::later};
    return Trial{session, tx, message}.add(message);
}

Stored store_unseen(Session& session, Outbound message, bool in_unit) {
    if (in_unit) {
        if (session.pending.unchecked.size() == max_unchecked) check_unseen_puts(session);
        session.pending.unchecked.push_back(std::move(message));
    } else {
        count_outcome(session, message.address, [&] { return store_now(session, message, false); });
    }
    return {};
}

Warning begin(Session& session, void* options) {
    if (options != nullptr) check_options(Passed{options, bo_layout}.Options, MQBO_NONE);
    if (session.is_client()) refuse(MQRC_ENVIRONMENT_ERROR, "a client cannot call MQBEGIN");
    if (std::exchange(session.pending.is_begun, true)) refuse(MQRC_UOW_IN_PROGRESS);
    return MQRC_NO_EXTERNAL_PARTICIPANTS;
}

Warning commit(Session& session) {
    try {
        check_unseen_puts(session);
        if (session.pending.is_doomed)
            refuse(MQRC_BACKED_OUT,
                   "an asynchronous put of a persistent message failed, or an earlier commit");
        session.unit.commit(session.pending.is_persistent ? Sync::now : Sync::later);
    } catch (const Error& refusal) {
        refuse_to_commit(session, refusal);
    } catch (const storage::Failure& failure) {
        if (failure.kind() != storage::Failure::Kind::unsynced) refuse_to_commit(session, current_error());
        end_unit(session, true);
        throw;
    }
    for (const Outbound& command : end_unit(session, true).commands) {
        try {
            run_command(session, command);
        } catch (const std::exception&) {
            // The unit is committed, and the program must not be told otherwise.
            log_warning("a command failed: " + current_error().summary());
        }
    }
    return MQRC_NONE;
}

Warning back_out(Session& session) {
    session.unit.back_out(fmt::format("{} backed it out", session.application));
    end_unit(session, false);
    return MQRC_NONE;
}

Warning report_status(Session& session, MQLONG type, void* status) {
    Passed result{status, sts_layout};
    if (type < MQSTAT_TYPE_ASYNC_ERROR || type > MQSTAT_TYPE_RECONNECTION_ERROR) refuse(MQRC_STAT_TYPE_ERROR);
    // A connection is never reconnecting.
    MQSTS found = sts_layout.initial;
    if (type == MQSTAT_TYPE_ASYNC_ERROR) {
        check_unseen_puts(session);
        std::swap(found, session.async_status);
    }
    constexpr std::size_t first = offsetof(MQSTS, CompCode);
    std::memcpy(reinterpret_cast<char*>(&*result) + first, reinterpret_cast<char*>(&found) + first,
                MQSTS_LENGTH_1 - first);
    result.ObjectString.VSLength = result.SubName.VSLength = 0;
    return MQRC_NONE;
}

}  // namespace qm::mqi

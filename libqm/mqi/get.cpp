#include "libqm/mqi/get.h"

#include <algorithm>

#include "libqm/channels/connection.h"
#include "libqm/delivery/delivery.h"
#include "libqm/messages/work_in_hand.h"
#include "libqm/mqi/find.h"
#include "libqm/mqi/message_handles.h"
#include "libqm/mqi/syncpoint.h"
#include "libqm/objects/catalog.h"
#include "storage/failure.h"

namespace qm::mqi {
namespace {

/// Refuses if gets are inhibited, or the name no longer leads to the queue that was opened.
Object queue_of(Transaction& tx, const Handle& handle) {
    try {
        Object queue = resolve_for_get(tx, handle.address.queue);
        if (queue.name != handle.resolved.queue)
            refuse(MQRC_OBJECT_CHANGED, "the alias has another target now");
        if (queue.created == handle.created) return queue;
    } catch (const Error& error) {
        if (error.reason() != Reason::unknown_object_name && error.reason() != Reason::unknown_alias_base_q)
            throw;
    }
    refuse(MQRC_Q_DELETED, fmt::format("queue {} has been deleted", handle.resolved.queue));
}

/// One attempt, in one transaction.
class Attempt {
public:
    Attempt(Transaction& tx, Session& session, Handle& handle, const MQMD& wanted, MQGMO& options)
        : tx_(tx),
          session_(session),
          handle_(handle),
          wanted_(wanted),
          options_(options),
          queue_(queue_of(tx, handle)) {}

    std::optional<Presented> run(std::size_t room) {
        // Within the transaction, so that nobody else takes the message in between.
        const bool was_locked = std::exchange(handle_.browse.lock, std::nullopt).has_value();
        if (has(MQGMO_BROWSE_FIRST)) handle_.browse = {.marked = std::move(handle_.browse.marked)};
        found_ = has(browse_options) ? find_message(tx_, handle_, wanted_, options_) : find_to_take();
        own_ = find_own_put(tx_, session_.unit, queue_, handle_, wanted_, options_, found_);
        if (own_) found_ = {own_->message};
        if (found_.empty()) return std::nullopt;
        Presented message = present(found_, wanted_, options_, property_control(), tx_.now());
        if (message.data.size() > session_.max_length && room > session_.max_length)
            refuse(MQRC_DATA_LENGTH_ERROR,
                   fmt::format("the channel carries {} bytes at most", session_.max_length),
                   "Raise MaxMsgLength in the MQCD, and MAXMSGL on the SVRCONN channel.");
        if (message.data.size() > room)
            message.warning =
                has(MQGMO_ACCEPT_TRUNCATED_MSG) ? MQRC_TRUNCATED_MSG_ACCEPTED : MQRC_TRUNCATED_MSG_FAILED;
        describe(message, room);
        if (message.warning != MQRC_TRUNCATED_MSG_FAILED) {
            has(browse_options) ? move_cursor() : take(message);
        } else if (was_locked && has(cursor_options)) {
            handle_.browse.lock = tx_.store().claim(found_);
        }
        return message;
    }

    /// Whether the transaction must be synced before the program has the message.
    [[nodiscard]] bool has_removed_persistent() const { return has_removed_persistent_; }

private:
    [[nodiscard]] bool has(MQLONG any_of) const { return (options_.Options & any_of) != 0; }

    [[nodiscard]] std::string property_control() const {
        if (handle_.address.queue == queue_.name) return std::string{queue_.text("PROPCTL")};
        return std::string{require_object(tx_, ObjectClass::queue, handle_.address.queue).text("PROPCTL")};
    }

    std::vector<Batch> find_to_take() {
        if (!std::exchange(handle_.has_got, true)) back_out_abandoned(tx_, queue_.name);
        if (handle_.triggers.is_active()) handle_.triggers.run(tx_, queue_.name);
        std::vector<Batch> found = find_message(tx_, handle_, wanted_, options_);
        if (!found.empty()) handle_.triggers.before_taking(tx_, found.front());
        if (found.empty() || !is_noted_in_hand(session_.manager, found.front())) return found;
        back_out_abandoned(tx_, queue_.name);
        return find_message(tx_, handle_, wanted_, options_);
    }

    void describe(const Presented& message, std::size_t room) {
        const MQLONG flags = message.descriptor.MsgFlags;
        const auto status = [&](MQLONG last, MQLONG member, MQCHAR is_member) {
            return (flags & last) != 0 ? MQGS_LAST_MSG_IN_GROUP : (flags & member) != 0 ? is_member : ' ';
        };
        set_text(options_.ResolvedQName, queue_.name);
        options_.GroupStatus = status(MQMF_LAST_MSG_IN_GROUP, MQMF_MSG_IN_GROUP, MQGS_MSG_IN_GROUP);
        options_.SegmentStatus = status(MQMF_LAST_SEGMENT, MQMF_SEGMENT, MQSS_SEGMENT);
        options_.Segmentation = (flags & MQMF_SEGMENTATION_ALLOWED) != 0 ? MQSEG_ALLOWED : MQSEG_INHIBITED;
        options_.ReturnedLength = static_cast<MQLONG>(std::min(room, message.data.size()));
        set_token(options_.MsgToken, found_.front());
        if (options_.MsgHandle != MQHM_NONE)
            fill_message_handle(session_.number, options_.MsgHandle, message.descriptor, message.properties);
    }

    [[nodiscard]] GroupProgress progress() const {
        const Batch& last = found_.back();
        return GroupProgress::after(last.descriptor, last.body(last.slots().find(0)).size());
    }

    void move_cursor() {
        Handle::Browse& browse = handle_.browse;
        const Place place = Place::of(found_.front());
        browse.current = place;
        if (!has(cursor_options)) {
            if (!browse.group.is_open() || !has(MQGMO_LOGICAL_ORDER)) browse.passed = place;
            browse.group = progress();
        }
        if (has(MQGMO_MARK_BROWSE_HANDLE)) browse.marked.insert(place);
        if (has(MQGMO_UNMARK_BROWSE_HANDLE)) browse.marked.erase(place);
        if (has(MQGMO_LOCK)) browse.lock = tx_.store().claim(found_);
        handle_.context.reset();
    }

    void take(const Presented& message) {
        const bool is_persistent = found_.front().descriptor.persistence != MQPER_NOT_PERSISTENT;
        if (own_) {
            session_.unit.take_put(*own_);
            session_.join_unit(handle_);
        } else if (has(MQGMO_SYNCPOINT) || (has(MQGMO_SYNCPOINT_IF_PERSISTENT) && is_persistent)) {
            session_.unit.take(tx_, found_);
            session_.join_unit(handle_);
            session_.pending.is_persistent |= is_persistent;
            note_taken(tx_, handle_, found_.front(), wanted_, options_);
        } else {
            Delivery delivery{tx_};
            for (const Batch& segment : found_) delivery.remove_delivered(segment);
            has_removed_persistent_ = is_persistent;
        }
        handle_.groups.get = progress();
        if (!own_) handle_.browse.marked.erase(Place::of(found_.front()));
        if (handle_.has(MQOO_SAVE_ALL_CONTEXT)) handle_.context = message.descriptor;
    }

    Transaction& tx_;
    Session& session_;
    Handle& handle_;
    const MQMD& wanted_;
    MQGMO& options_;
    Object queue_;
    std::vector<Batch> found_;
    /// Set if what was found is a put of the unit of work.
    std::optional<Unit::OwnPut> own_;
    bool has_removed_persistent_ = false;
};

bool is_worth_a_get(Session& session, Handle& handle, const MQMD& wanted, const MQGMO& options) {
    Snapshot tx{session.manager, Sync::later};
    const Object queue = queue_of(tx, handle);
    return (!handle.is_own && handle.triggers.run(tx, queue.name)) ||
           !find_message(tx, handle, wanted, options).empty() ||
           find_own_put(tx, session.unit, queue, handle, wanted, options, {});
}

}  // namespace

void check_get(const Session& session, const Handle& handle, const MQMD& wanted, const MQGMO& options) {
    constexpr MQLONG syncpoint = MQGMO_SYNCPOINT | MQGMO_SYNCPOINT_IF_PERSISTENT,
                     marks =
                         MQGMO_MARK_BROWSE_HANDLE | MQGMO_UNMARK_BROWSE_HANDLE | MQGMO_UNMARKED_BROWSE_MSG,
                     shared_marks = MQGMO_MARK_BROWSE_CO_OP | MQGMO_UNMARK_BROWSE_CO_OP,
                     properties = MQGMO_PROPERTIES_IN_HANDLE | MQGMO_NO_PROPERTIES |
                                  MQGMO_PROPERTIES_FORCE_MQRFH2 | MQGMO_PROPERTIES_COMPATIBILITY,
                     highest = MQGMO_PROPERTIES_COMPATIBILITY, unassigned = 1 << 19;
    const auto has = [&](MQLONG any_of) { return (options.Options & any_of) != 0; };
    check_options(options.Options,
                  (highest | (highest - 1)) & ~(unassigned | MQGMO_SET_SIGNAL | MQGMO_MARK_SKIP_BACKOUT),
                  {syncpoint | MQGMO_NO_SYNCPOINT, syncpoint | browse_options | MQGMO_UNLOCK,
                   browse_options | MQGMO_MSG_UNDER_CURSOR | MQGMO_UNLOCK, properties});
    if (has(shared_marks)) not_supported("cooperative browsing");
    if (has(MQGMO_LOCK | marks) && !has(browse_options))
        refuse(MQRC_OPTIONS_ERROR, "only a browse locks or marks");
    if ((options.MatchOptions & ~(2 * MQMO_MATCH_MSG_TOKEN - 1)) != 0) refuse(MQRC_MATCH_OPTIONS_ERROR);
    if (has(MQGMO_WAIT) && options.WaitInterval < MQWI_UNLIMITED) refuse(MQRC_WAIT_INTERVAL_ERROR);
    if (has(MQGMO_LOGICAL_ORDER) && options.Version < MQGMO_VERSION_2) refuse(MQRC_WRONG_GMO_VERSION);
    if (has(MQGMO_LOGICAL_ORDER) && wanted.Version < MQMD_VERSION_2) refuse(MQRC_WRONG_MD_VERSION);
    if (has(browse_options | cursor_options | MQGMO_UNLOCK) && !handle.has(MQOO_BROWSE))
        refuse(MQRC_NOT_OPEN_FOR_BROWSE);
    if (!has(browse_options | MQGMO_UNLOCK) && !handle.has(input_options)) refuse(MQRC_NOT_OPEN_FOR_INPUT);
    if (has(MQGMO_PROPERTIES_IN_HANDLE) || options.MsgHandle != MQHM_NONE)
        check_message_handle(session.number, options.MsgHandle);
}

std::optional<Presented> try_get(Session& session, Handle& handle, const MQMD& wanted, MQGMO& options,
                                 std::size_t room, bool expects_none) {
    if ((options.Options & browse_options) != 0 && (options.Options & MQGMO_LOCK) == 0 &&
        !handle.browse.lock) {
        Snapshot tx{session.manager};
        return Attempt{tx, session, handle, wanted, options}.run(room);
    }
    check_unseen_puts(session);
    if (expects_none && !handle.browse.lock && !is_worth_a_get(session, handle, wanted, options))
        return std::nullopt;
    Transaction tx{session.manager};
    Attempt attempt{tx, session, handle, wanted, options};
    auto message = attempt.run(room);
    Connection connection{session.manager};
    try {
        attempt.has_removed_persistent() ? connection.commit(tx) : tx.commit(Sync::later);
    } catch (const storage::Failure& failure) {
        // It is off the queue, so the program must have it. If the power fails too, it may come again.
        if (failure.kind() != storage::Failure::Kind::unsynced) throw;
        session.manager.warn(failure.what());
    }
    connection.forward();
    return message;
}

Warning get(Session& session, MQHOBJ number, void* descriptor, void* options, std::span<char> buffer,
            MQLONG& length) {
    Handle& handle = session.handle(number);
    Passed chosen{options, gmo_layout};
    MQMD unwanted = md_layout.initial;
    unwanted.Version = MQMD_VERSION_2;
    const bool needs_none = chosen.MsgHandle != MQHM_NONE || (chosen.Options & MQGMO_UNLOCK) != 0;
    Passed wanted{descriptor == nullptr && needs_none ? &unwanted : descriptor, md_layout};
    check_get(session, handle, wanted, chosen);
    if ((chosen.Options & MQGMO_UNLOCK) != 0)
        return std::exchange(handle.browse.lock, std::nullopt) ? MQRC_NONE : MQRC_NO_MSG_LOCKED;

    const MQLONG interval = (chosen.Options & MQGMO_WAIT) != 0 ? chosen.WaitInterval : 0;
    Arrivals& arrivals = session.arrivals;
    arrivals.begin(interval == MQWI_UNLIMITED ? Duration::max()
                                              : Duration{std::chrono::milliseconds{interval}});
    auto message = try_get(session, handle, wanted, chosen, buffer.size(), false);
    if (!message) Connection{session.manager}.receive();
    while (!message) {
        message = try_get(session, handle, wanted, chosen, buffer.size(), true);
        arrivals.only_for(handle.triggers.awaited(handle.resolved.queue));
        if (!message && !arrivals.wait()) refuse(MQRC_NO_MSG_AVAILABLE);
    }
    message->descriptor.Version = wanted.Version;
    *wanted = message->descriptor;
    length = static_cast<MQLONG>(message->data.size());
    if (!buffer.empty()) message->data.copy(buffer.data(), buffer.size());
    return message->warning;
}

}  // namespace qm::mqi

#include "libqm/mqi/dispatch.h"

#include <sys/eventfd.h>

#include <algorithm>

#include "libqm/channels/arrivals.h"
#include "libqm/channels/connection.h"
#include "libqm/mqi/find.h"
#include "libqm/mqi/get.h"
#include "libqm/mqi/log.h"

namespace qm::mqi {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// Lets other threads use the session for as long as it lives.
class Unlocked {
public:
    explicit Unlocked(Consumers& consumers) : consumers_(consumers) { consumers.mutex.unlock(); }
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked() { consumers_.mutex.lock(); }

private:
    Consumers& consumers_;
};

/// What one call of a callback is given.
struct Call {
    MQLONG type = MQCBCT_EVENT_CALL;
    MQLONG completion = MQCC_OK;
    MQLONG reason = MQRC_NONE;
    MQLONG state = MQCS_NONE;
    MQMD* descriptor = nullptr;
    MQGMO* options = nullptr;
    std::string* data = nullptr;
};

void make_call(Session& session, const MQCBD callback, MQHOBJ number, const Call& call) {
    Consumers& consumers = session.consumers;
    MQCBC context{MQCBC_DEFAULT};
    context.Version = MQCBC_VERSION_2;
    context.CallType = call.type;
    context.Hobj = number;
    context.CallbackArea = callback.CallbackArea;
    context.ConnectionArea = consumers.connection_area;
    context.CompCode = call.completion;
    context.Reason = call.reason;
    context.State = call.state;
    context.DataLength = call.data != nullptr ? static_cast<MQLONG>(call.data->size()) : 0;
    context.BufferLength = call.data != nullptr ? call.options->ReturnedLength : 0;
    const std::thread::id outer = consumers.calling.exchange(std::this_thread::get_id());
    {
        const Unlocked unlocked{consumers};
        reinterpret_cast<PMQCB_FUNCTION>(callback.CallbackFunction)(
            session.number, call.descriptor, call.options,
            context.BufferLength > 0 ? call.data->data() : nullptr, &context);
    }
    consumers.calling = outer;
    consumers.changed.notify_all();
    // A callback may change its own area.
    if (const auto own = consumers.registered.find(number);
        own != consumers.registered.end() && context.CallbackArea != callback.CallbackArea)
        own->second.callback.CallbackArea = context.CallbackArea;
}

std::vector<MQHOBJ> consumer_numbers(const Consumers& consumers) {
    std::vector<MQHOBJ> numbers;
    numbers.reserve(consumers.registered.size());
    for (const auto& [number, consumer] : consumers.registered) numbers.push_back(number);
    return numbers;
}

void tell_consumers(Session& session, MQLONG option) {
    auto& registered = session.consumers.registered;
    for (const MQHOBJ number : consumer_numbers(session.consumers))
        if (const auto found = registered.find(number); found != registered.end()) {
            found->second.idle_since = SteadyClock::now();
            make_control_call(session, found->second.callback, number, option);
        }
}

/// When the consumer is to be told that no message has come.
SteadyClock::time_point patience_ends(const Consumer& consumer) {
    const MQLONG interval = consumer.options.WaitInterval;
    // With no interval it is told once, and not again until it has had a message.
    if ((consumer.options.Options & MQGMO_WAIT) == 0 || interval == MQWI_UNLIMITED ||
        (interval == 0 && consumer.knows_of_none) || consumer.is_suspended)
        return SteadyClock::time_point::max();
    return consumer.idle_since + std::chrono::milliseconds{interval};
}

/// Makes at most one call, after which `consumer` may be gone. Returns whether it has.
bool serve(Session& session, MQHOBJ number, Consumer& consumer) {
    MQMD descriptor = consumer.wanted;
    MQGMO options = consumer.options;
    const MQLONG most = consumer.callback.MaxMsgLength;
    Call call{.completion = MQCC_FAILED, .descriptor = &descriptor, .options = &options};
    std::optional<Presented> message;
    try {
        message = try_get(session, session.handle(number), descriptor, options,
                          most == MQCBD_FULL_MSG_LENGTH ? SIZE_MAX : static_cast<std::size_t>(most), true);
        consumer.is_inhibited = false;
        if (!message && SteadyClock::now() < patience_ends(consumer)) return false;
        consumer.knows_of_none = !message;
        call.reason = MQRC_NO_MSG_AVAILABLE;
    } catch (const Error& refusal) {
        call.reason = reason_for(refusal);
        if (call.reason == MQRC_CONNECTION_BROKEN) throw;
        const bool is_temporary = call.reason == MQRC_GET_INHIBITED;
        if (is_temporary && std::exchange(consumer.is_inhibited, true)) return false;
        consumer.is_suspended = !is_temporary;
        call.state = is_temporary ? MQCS_SUSPENDED_TEMPORARY : MQCS_SUSPENDED_USER_ACTION;
        log_call("MQCB", call.completion, call.reason, &refusal);
    }
    if (message) {
        descriptor = message->descriptor;
        descriptor.Version = consumer.wanted.Version;
        call.data = &message->data;
        call.reason = message->warning;
        call.completion = call.reason == MQRC_NONE ? MQCC_OK : MQCC_WARNING;
        // The same message would come again at once.
        consumer.is_suspended = call.reason == MQRC_TRUNCATED_MSG_FAILED;
        if (consumer.is_suspended) call.state = MQCS_SUSPENDED_USER_ACTION;
        call.type = consumer.is_suspended || (options.Options & browse_options) != 0 ? MQCBCT_MSG_NOT_REMOVED
                                                                                     : MQCBCT_MSG_REMOVED;
        if ((options.Options & (MQGMO_BROWSE_FIRST | MQGMO_UNMARKED_BROWSE_MSG)) == MQGMO_BROWSE_FIRST)
            consumer.options.Options ^= MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT;
    }
    make_call(session, consumer.callback, number, call);
    if (const auto own = session.consumers.registered.find(number); own != session.consumers.registered.end())
        own->second.idle_since = SteadyClock::now();
    return true;
}

void sleep_until_change(Session& session, CommitWatch& watcher) {
    Consumers& consumers = session.consumers;
    const SteadyClock::time_point now = SteadyClock::now();
    SteadyClock::time_point until = now + Arrivals::slow_poll;
    for (const auto& [number, consumer] : consumers.registered) {
        if (!consumer.is_inhibited) until = std::min(until, patience_ends(consumer));
        const Handle& handle = session.handle(number);
        const auto queue = handle.triggers.awaited(handle.resolved.queue);
        queue ? watcher.listen_to(*queue) : watcher.listen_to_all();
    }
    const int bell = consumers.bell.descriptor();
    const Unlocked unlocked{consumers};
    watcher.wait(std::chrono::ceil<Duration>(until - now), bell);
    eventfd_t rung = 0;
    ::eventfd_read(bell, &rung);
}

/// Waits while the program's own threads go first. Returns false if the connection has been stopped.
bool await_turn(Consumers& consumers) {
    for (;;) {
        consumers.changed.wait(consumers.mutex, [&] {
            return consumers.waiting == 0 && consumers.state != Consumers::State::suspended;
        });
        if (consumers.state == Consumers::State::stopped) return false;
        if (!consumers.head_start || consumers.head_start->is_over()) break;
        consumers.changed.wait_for(consumers.mutex, std::chrono::microseconds{50});
    }
    consumers.head_start.reset();
    return true;
}

MQLONG run_consumers(Session& session, bool until_idle) {
    Consumers& consumers = session.consumers;
    CommitWatch watcher{session.manager};
    for (bool was_busy = false; await_turn(consumers);) {
        if (!was_busy) Connection{session.manager}.receive();
        was_busy = false;
        for (const MQHOBJ number : consumer_numbers(consumers)) {
            if (!await_turn(consumers)) return MQRC_NONE;
            if (const auto found = consumers.registered.find(number);
                found != consumers.registered.end() && !found->second.is_suspended)
                was_busy |= serve(session, number, found->second);
        }
        if (was_busy || consumers.state != Consumers::State::started) continue;
        if (until_idle && std::ranges::all_of(consumers.registered,
                                              [](const auto& one) { return one.second.is_suspended; }))
            return MQRC_NO_CALLBACKS_ACTIVE;
        sleep_until_change(session, watcher);
    }
    return MQRC_NONE;
}

}  // namespace

void make_control_call(Session& session, MQCBD callback, MQHOBJ number, MQLONG option) {
    if ((callback.Options & option) == 0) return;
    make_call(session, callback, number,
              {option == MQCBDO_START_CALL      ? MQCBCT_START_CALL
               : option == MQCBDO_STOP_CALL     ? MQCBCT_STOP_CALL
               : option == MQCBDO_REGISTER_CALL ? MQCBCT_REGISTER_CALL
                                                : MQCBCT_DEREGISTER_CALL});
}

MQLONG dispatch(Session& session, bool until_idle) {
    Consumers& consumers = session.consumers;
    MQLONG reason = MQRC_NONE;
    try {
        tell_consumers(session, MQCBDO_START_CALL);
        reason = run_consumers(session, until_idle);
    } catch (const std::exception&) {
        const Error failure = current_error();
        reason = current_reason();
        log_call("MQCTL", MQCC_FAILED, reason, &failure);
        MQMD descriptor = md_layout.initial;
        MQGMO options = gmo_layout.initial;
        const Call call{MQCBCT_EVENT_CALL, MQCC_FAILED, reason, MQCS_STOPPED, &descriptor, &options};
        if (consumers.event_handler) make_call(session, *consumers.event_handler, MQHO_NONE, call);
        for (const MQHOBJ number : consumer_numbers(consumers))
            if (const auto found = consumers.registered.find(number); found != consumers.registered.end())
                make_call(session, found->second.callback, number, call);
    }
    consumers.state = Consumers::State::stopped;
    tell_consumers(session, MQCBDO_STOP_CALL);
    consumers.dispatcher = std::thread::id{};
    consumers.changed.notify_all();
    return reason;
}

}  // namespace qm::mqi

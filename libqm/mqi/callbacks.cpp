#include "libqm/mqi/callbacks.h"

#include <pthread.h>
#include <sys/eventfd.h>

#include <csignal>
#include <system_error>

#include "libqm/mqi/connect.h"
#include "libqm/mqi/dispatch.h"
#include "libqm/mqi/find.h"
#include "libqm/mqi/get.h"
#include "libqm/mqi/sessions.h"

namespace qm::mqi {
namespace {

using State = Consumers::State;

constexpr Layout<MQCBD> cbd_layout{"MQCBD", {MQCBD_DEFAULT}, MQRC_CBD_ERROR};
constexpr Layout<MQCTLO> ctlo_layout{"MQCTLO", {MQCTLO_DEFAULT}, MQRC_CTLO_ERROR};

void check_callback(const MQCBD& callback) {
    check_options(callback.Options, MQCBDO_START_CALL | MQCBDO_STOP_CALL | MQCBDO_REGISTER_CALL |
                                        MQCBDO_DEREGISTER_CALL | MQCBDO_FAIL_IF_QUIESCING |
                                        MQCBDO_EVENT_CALL | MQCBDO_MC_EVENT_CALL);
    if (!text_of(callback.CallbackName).empty()) not_supported("callbacks that are loaded by name");
    if (callback.CallbackFunction == nullptr) refuse(MQRC_CALLBACK_ROUTINE_ERROR);
    if (callback.MaxMsgLength < MQCBD_FULL_MSG_LENGTH) refuse(MQRC_MAX_MSG_LENGTH_ERROR);
}

void register_consumer(Session& session, const MQCBD& callback, MQHOBJ number, void* descriptor,
                       void* options) {
    Consumer consumer{callback, md_layout.initial, *Passed{options, gmo_layout}};
    consumer.wanted.Version = MQMD_VERSION_2;
    if (descriptor != nullptr) consumer.wanted = *Passed{descriptor, md_layout};
    // Both together mean every message from the first, as that one alone does here.
    if ((consumer.options.Options & MQGMO_BROWSE_FIRST) != 0) consumer.options.Options &= ~MQGMO_BROWSE_NEXT;
    check_options(consumer.options.Options, ~(cursor_options | MQGMO_UNLOCK));
    check_get(session, session.handle(number), consumer.wanted, consumer.options);
    if (session.consumers.registered.insert_or_assign(number, consumer).second)
        make_control_call(session, callback, number, MQCBDO_REGISTER_CALL);
}

void manage_event_handler(Session& session, MQLONG operation, const MQCBD& callback) {
    std::optional<MQCBD>& handler = session.consumers.event_handler;
    if (operation == MQOP_REGISTER) {
        if (!std::exchange(handler, callback))
            make_control_call(session, callback, MQHO_NONE, MQCBDO_REGISTER_CALL);
        return;
    }
    if (operation != MQOP_DEREGISTER) refuse(MQRC_OPERATION_ERROR, "an event handler cannot be suspended");
    if (!handler) refuse(MQRC_CALLBACK_NOT_REGISTERED);
    make_control_call(session, *std::exchange(handler, std::nullopt), MQHO_NONE, MQCBDO_DEREGISTER_CALL);
}

void change_state(Consumers& consumers, State state) {
    consumers.state = state;
    consumers.changed.notify_all();
    ::eventfd_write(consumers.bell.descriptor(), 1);
}

/// From within a callback, it takes effect when that returns.
void stop(Consumers& consumers) {
    if (consumers.state != State::stopped) change_state(consumers, State::stopped);
    if (!consumers.is_inside())
        consumers.changed.wait(consumers.mutex, [&] { return consumers.dispatcher == std::thread::id{}; });
}

/// The program's signals are for its own threads, so the new one blocks them all.
std::thread::id start_thread(const std::shared_ptr<Session>& session) {
    struct SignalsBlocked {
        sigset_t before{};
        SignalsBlocked() {
            sigset_t all;
            ::sigfillset(&all);
            // A fault in a callback must still reach the program's handler.
            for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP}) ::sigdelset(&all, fault);
            ::pthread_sigmask(SIG_SETMASK, &all, &before);
        }
        ~SignalsBlocked() { ::pthread_sigmask(SIG_SETMASK, &before, nullptr); }
    };
    const SignalsBlocked blocked;
    std::thread thread{[session] {
        const std::scoped_lock lock{session->consumers.mutex};
        dispatch(*session, false);
        if (session->is_ownerless) abandon(*session);
    }};
    const std::thread::id id = thread.get_id();
    thread.detach();
    return id;
}

void start(Session& session, bool waits) {
    Consumers& consumers = session.consumers;
    if (consumers.state != State::stopped || consumers.is_inside())
        refuse(MQRC_HCONN_ASYNC_ACTIVE, "the connection has been started already");
    // A callback may have stopped it, and be running yet.
    stop(consumers);
    if (consumers.registered.empty()) refuse(MQRC_NO_CALLBACKS_ACTIVE);
    consumers.bell = {::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "eventfd"};
    if (consumers.bell.descriptor() < 0) throw std::system_error{errno, std::generic_category(), "eventfd"};
    consumers.dispatcher = waits ? std::this_thread::get_id() : start_thread(find_session(session.number));
    consumers.state = State::started;
    consumers.head_start = waits ? std::nullopt : std::optional{HeadStart{}};
    for (auto& [number, consumer] : consumers.registered) consumer.knows_of_none = false;
    if (const MQLONG reason = waits ? dispatch(session, true) : MQRC_NONE; reason != MQRC_NONE)
        refuse(reason);
}

}  // namespace

Warning manage_callback(Session& session, MQLONG operation, void* callback, MQHOBJ number, void* descriptor,
                        void* options) {
    const bool registers = operation == MQOP_REGISTER || operation == (MQOP_REGISTER | MQOP_SUSPEND);
    if (!registers && operation != MQOP_DEREGISTER && operation != MQOP_SUSPEND && operation != MQOP_RESUME)
        refuse(MQRC_OPERATION_ERROR);
    const MQCBD given = registers || callback != nullptr ? *Passed{callback, cbd_layout} : cbd_layout.initial;
    if (registers) check_callback(given);
    if (given.CallbackType == MQCBT_EVENT_HANDLER) {
        manage_event_handler(session, operation, given);
        return MQRC_NONE;
    }
    if (given.CallbackType != MQCBT_MESSAGE_CONSUMER) refuse(MQRC_CALLBACK_TYPE_ERROR);
    session.handle(number);
    if (registers) register_consumer(session, given, number, descriptor, options);
    const auto found = session.consumers.registered.find(number);
    if (found == session.consumers.registered.end()) refuse(MQRC_CALLBACK_NOT_REGISTERED);
    found->second.is_suspended = (operation & MQOP_SUSPEND) != 0;
    found->second.idle_since = std::chrono::steady_clock::now();
    if (operation == MQOP_DEREGISTER) forget_consumer(session, number);
    return MQRC_NONE;
}

Warning control_callbacks(Session& session, MQLONG operation, void* options) {
    Consumers& consumers = session.consumers;
    const Passed chosen{options, ctlo_layout};
    check_options(chosen.Options, MQCTLO_FAIL_IF_QUIESCING | MQCTLO_THREAD_AFFINITY);
    if (operation == MQOP_START || operation == MQOP_START_WAIT) {
        if (consumers.state == State::stopped) consumers.connection_area = chosen.ConnectionArea;
        start(session, operation == MQOP_START_WAIT);
    } else if (operation == MQOP_STOP) {
        stop(consumers);
    } else if (operation == MQOP_SUSPEND || operation == MQOP_RESUME) {
        if (consumers.state == State::stopped)
            refuse(MQRC_OPERATION_NOT_ALLOWED, "the connection has not been started");
        if (operation == MQOP_RESUME && !consumers.is_inside()) consumers.head_start.emplace();
        change_state(consumers, operation == MQOP_SUSPEND ? State::suspended : State::started);
        if (operation == MQOP_SUSPEND && !consumers.is_inside())
            consumers.changed.wait(consumers.mutex, [&] { return consumers.calling == std::thread::id{}; });
    } else {
        refuse(MQRC_OPERATION_ERROR);
    }
    return MQRC_NONE;
}

void forget_consumer(Session& session, MQHOBJ number) {
    if (const auto gone = session.consumers.registered.extract(number))
        make_control_call(session, gone.mapped().callback, number, MQCBDO_DEREGISTER_CALL);
}

void end_callbacks(Session& session) {
    Consumers& consumers = session.consumers;
    stop(consumers);
    while (!consumers.registered.empty()) forget_consumer(session, consumers.registered.begin()->first);
    if (consumers.event_handler) manage_event_handler(session, MQOP_DEREGISTER, {});
}

}  // namespace qm::mqi

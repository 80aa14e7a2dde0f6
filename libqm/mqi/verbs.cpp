// The library's only exports. Each turns an exception into a reason code, and leaves errno as it was.

#include <cerrno>

#include "libqm/mqi/attributes.h"
#include "libqm/mqi/callbacks.h"
#include "libqm/mqi/connect.h"
#include "libqm/mqi/get.h"
#include "libqm/mqi/log.h"
#include "libqm/mqi/open.h"
#include "libqm/mqi/properties.h"
#include "libqm/mqi/put.h"
#include "libqm/mqi/sessions.h"
#include "libqm/mqi/subscribe.h"
#include "libqm/mqi/syncpoint.h"

namespace qm::mqi {
namespace {

/// Where a verb's outcome goes.
struct Verb {
    std::string_view name;
    PMQLONG completion;
    PMQLONG reason;

    void run(const auto& work) const {
        if (completion == nullptr || reason == nullptr) return;
        const int host_errno = errno;
        try {
            const Warning warning = work();
            finish(warning == MQRC_NONE ? MQCC_OK : MQCC_WARNING, warning, nullptr);
        } catch (const std::bad_alloc&) {
            finish(MQCC_FAILED, MQRC_STORAGE_NOT_AVAILABLE, nullptr);
        } catch (const std::exception&) {
            const Error failure = current_error();
            // A manager that has been ended breaks a connection, and refuses a new one.
            const bool is_refused =
                name.starts_with("MQCONN") && failure.reason() == Reason::q_mgr_not_available;
            finish(MQCC_FAILED, is_refused ? MQRC_Q_MGR_NOT_AVAILABLE : current_reason(), &failure);
        }
        errno = host_errno;
    }

    /// Runs `work` during a turn on the connection.
    void on(MQHCONN connection, const auto& work, Turn::Interrupts interrupts = Turn::Interrupts::no) const {
        run([&] { return work(*Turn{connection, interrupts}); });
    }

    void on_message(MQHCONN connection, MQHMSG message, const auto& work) const {
        run([&] { return with_message_handle(connection, message, work); });
    }

    void finish(MQLONG code, MQLONG why, const Error* failure) const {
        *completion = code;
        *reason = why;
        log_call(name, code, why, failure);
    }
};

std::span<char> room_of(void* buffer, MQLONG length) {
    return {static_cast<char*>(buffer), buffer_of(buffer, length).size()};
}

}  // namespace

extern "C" {

void MQCONN(PMQCHAR name, PMQHCONN connection, PMQLONG completion, PMQLONG reason) {
    MQCNO options{MQCNO_DEFAULT};
    Verb{"MQCONN", completion, reason}.run(
        [&] { return connect(name, &options, required(connection, MQRC_HCONN_ERROR)); });
}

void MQCONNX(PMQCHAR name, PMQCNO options, PMQHCONN connection, PMQLONG completion, PMQLONG reason) {
    Verb{"MQCONNX", completion, reason}.run(
        [&] { return connect(name, options, required(connection, MQRC_HCONN_ERROR)); });
}

void MQDISC(PMQHCONN connection, PMQLONG completion, PMQLONG reason) {
    Verb{"MQDISC", completion, reason}.run([&] {
        const Turn turn{required(connection, MQRC_HCONN_ERROR), Turn::Interrupts::yes};
        const Warning warning = disconnect(*turn);
        *connection = MQHC_UNUSABLE_HCONN;
        return warning;
    });
}

void MQOPEN(MQHCONN connection, PMQVOID descriptor, MQLONG options, PMQHOBJ object, PMQLONG completion,
            PMQLONG reason) {
    Verb{"MQOPEN", completion, reason}.on(connection, [&](Session& session) {
        return open(session, descriptor, options, required(object, MQRC_HOBJ_ERROR));
    });
}

void MQCLOSE(MQHCONN connection, PMQHOBJ object, MQLONG options, PMQLONG completion, PMQLONG reason) {
    Verb{"MQCLOSE", completion, reason}.on(connection, [&](Session& session) {
        const Warning warning = close(session, required(object, MQRC_HOBJ_ERROR), options);
        *object = MQHO_UNUSABLE_HOBJ;
        return warning;
    });
}

void MQPUT(MQHCONN connection, MQHOBJ object, PMQVOID descriptor, PMQVOID options, MQLONG length,
           PMQVOID data, PMQLONG completion, PMQLONG reason) {
    Verb{"MQPUT", completion, reason}.on(connection, [&](Session& session) {
        return put(session, object, descriptor, options, buffer_of(data, length));
    });
}

void MQPUT1(MQHCONN connection, PMQVOID object, PMQVOID descriptor, PMQVOID options, MQLONG length,
            PMQVOID data, PMQLONG completion, PMQLONG reason) {
    Verb{"MQPUT1", completion, reason}.on(connection, [&](Session& session) {
        return put_one(session, object, descriptor, options, buffer_of(data, length));
    });
}

void MQGET(MQHCONN connection, MQHOBJ object, PMQVOID descriptor, PMQVOID options, MQLONG room, PMQVOID data,
           PMQLONG length, PMQLONG completion, PMQLONG reason) {
    Verb{"MQGET", completion, reason}.on(connection, [&](Session& session) {
        return get(session, object, descriptor, options, room_of(data, room),
                   required(length, MQRC_DATA_LENGTH_ERROR));
    });
}

void MQINQ(MQHCONN connection, MQHOBJ object, MQLONG selector_count, PMQLONG selectors, MQLONG integer_count,
           PMQLONG integers, MQLONG character_count, PMQCHAR characters, PMQLONG completion, PMQLONG reason) {
    Verb{"MQINQ", completion, reason}.on(connection, [&](Session& session) {
        return inquire(session, object,
                       {selector_count, selectors, integer_count, integers, character_count, characters});
    });
}

void MQSET(MQHCONN connection, MQHOBJ object, MQLONG selector_count, PMQLONG selectors, MQLONG integer_count,
           PMQLONG integers, MQLONG character_count, PMQCHAR characters, PMQLONG completion, PMQLONG reason) {
    Verb{"MQSET", completion, reason}.on(connection, [&](Session& session) {
        return set_attributes(
            session, object,
            {selector_count, selectors, integer_count, integers, character_count, characters});
    });
}

void MQBEGIN(MQHCONN connection, PMQVOID options, PMQLONG completion, PMQLONG reason) {
    Verb{"MQBEGIN", completion, reason}.on(connection,
                                           [&](Session& session) { return begin(session, options); });
}

void MQCMIT(MQHCONN connection, PMQLONG completion, PMQLONG reason) {
    Verb{"MQCMIT", completion, reason}.on(connection, commit);
}

void MQBACK(MQHCONN connection, PMQLONG completion, PMQLONG reason) {
    Verb{"MQBACK", completion, reason}.on(connection, back_out);
}

void MQSTAT(MQHCONN connection, MQLONG type, PMQVOID status, PMQLONG completion, PMQLONG reason) {
    Verb{"MQSTAT", completion, reason}.on(
        connection, [&](Session& session) { return report_status(session, type, status); });
}

void MQSUB(MQHCONN connection, PMQVOID descriptor, PMQHOBJ queue, PMQHOBJ subscription, PMQLONG completion,
           PMQLONG reason) {
    Verb{"MQSUB", completion, reason}.on(connection, [&](Session& session) {
        return subscribe(session, descriptor, required(queue, MQRC_HOBJ_ERROR),
                         required(subscription, MQRC_HOBJ_ERROR));
    });
}

void MQSUBRQ(MQHCONN connection, MQHOBJ subscription, MQLONG action, PMQVOID options, PMQLONG completion,
             PMQLONG reason) {
    Verb{"MQSUBRQ", completion, reason}.on(connection, [&](Session& session) {
        return request_publications(session, subscription, action, options);
    });
}

void MQCB(MQHCONN connection, MQLONG operation, PMQVOID callback, MQHOBJ object, PMQVOID descriptor,
          PMQVOID options, PMQLONG completion, PMQLONG reason) {
    Verb{"MQCB", completion, reason}.on(connection, [&](Session& session) {
        return manage_callback(session, operation, callback, object, descriptor, options);
    });
}

void MQCTL(MQHCONN connection, MQLONG operation, PMQVOID options, PMQLONG completion, PMQLONG reason) {
    Verb{"MQCTL", completion, reason}.on(
        connection, [&](Session& session) { return control_callbacks(session, operation, options); },
        Turn::Interrupts::yes);
}

void MQCRTMH(MQHCONN connection, PMQVOID options, PMQHMSG message, PMQLONG completion, PMQLONG reason) {
    Verb{"MQCRTMH", completion, reason}.run(
        [&] { return create_message_handle(connection, options, required(message, MQRC_HMSG_ERROR)); });
}

void MQDLTMH(MQHCONN connection, PMQHMSG message, PMQVOID options, PMQLONG completion, PMQLONG reason) {
    Verb{"MQDLTMH", completion, reason}.run(
        [&] { return delete_message_handle(connection, required(message, MQRC_HMSG_ERROR), options); });
}

void MQSETMP(MQHCONN connection, MQHMSG message, PMQVOID options, PMQVOID name, PMQVOID description,
             MQLONG type, MQLONG length, PMQVOID value, PMQLONG completion, PMQLONG reason) {
    Verb{"MQSETMP", completion, reason}.on_message(connection, message, [&](MessageHandle& handle) {
        return set_property(handle, options, name, description, type, length, value);
    });
}

void MQINQMP(MQHCONN connection, MQHMSG message, PMQVOID options, PMQVOID name, PMQVOID description,
             PMQLONG type, MQLONG room, PMQVOID value, PMQLONG length, PMQLONG completion, PMQLONG reason) {
    Verb{"MQINQMP", completion, reason}.on_message(connection, message, [&](MessageHandle& handle) {
        return inquire_property(handle, options, name, description, required(type, MQRC_PROPERTY_TYPE_ERROR),
                                room_of(value, room), required(length, MQRC_DATA_LENGTH_ERROR));
    });
}

void MQDLTMP(MQHCONN connection, MQHMSG message, PMQVOID options, PMQVOID name, PMQLONG completion,
             PMQLONG reason) {
    Verb{"MQDLTMP", completion, reason}.on_message(
        connection, message, [&](MessageHandle& handle) { return delete_property(handle, options, name); });
}

void MQBUFMH(MQHCONN connection, MQHMSG message, PMQVOID options, PMQVOID descriptor, MQLONG size,
             PMQVOID buffer, PMQLONG length, PMQLONG completion, PMQLONG reason) {
    Verb{"MQBUFMH", completion, reason}.on_message(connection, message, [&](MessageHandle& handle) {
        return buffer_to_handle(handle, options, descriptor, room_of(buffer, size),
                                required(length, MQRC_DATA_LENGTH_ERROR));
    });
}

void MQMHBUF(MQHCONN connection, MQHMSG message, PMQVOID options, PMQVOID name, PMQVOID descriptor,
             MQLONG room, PMQVOID buffer, PMQLONG length, PMQLONG completion, PMQLONG reason) {
    Verb{"MQMHBUF", completion, reason}.on_message(connection, message, [&](MessageHandle& handle) {
        return handle_to_buffer(handle, options, name, descriptor, room_of(buffer, room),
                                required(length, MQRC_DATA_LENGTH_ERROR));
    });
}

}  // extern "C"
}  // namespace qm::mqi

#include "tests/faults/program.h"

#include <fmt/format.h>

#include <cstdlib>

#include "libqm/base/error.h"
#include "libqm/mqi/arguments.h"

namespace qm::faults {
namespace {

/// Returns false if there is no message.
template <class... Parameters>
bool call_verb(void (*verb)(Parameters...), auto... arguments) {
    MQLONG completion = MQCC_OK, reason = MQRC_NONE;
    verb(arguments..., &completion, &reason);
    if (reason == MQRC_NONE || reason == MQRC_NO_MSG_AVAILABLE) return reason == MQRC_NONE;
    if (reason == MQRC_CALL_INTERRUPTED) throw Error{Reason::resource_problem, "it may be stored"};
    // These do not tell a failing disk from a full or inhibited queue.
    if (reason == MQRC_Q_SPACE_NOT_AVAILABLE || reason == MQRC_BACKED_OUT)
        throw Error{Reason::resource_problem, fmt::format("a call ended with {}", reason)};
    throw Error{Reason{reason}, "a call failed"};
}

MQOD object_named(const Address& address) {
    MQOD object{MQOD_DEFAULT};
    mqi::set_text(object.ObjectName, address.queue);
    mqi::set_text(object.ObjectQMgrName, address.manager);
    return object;
}

}  // namespace

Program::Program(const World& world, const std::string& manager) {
    ::setenv("QM_HOME", world.home(manager).path().c_str(), 1);
    MQCHAR48 name;
    mqi::set_text(name, manager);
    MQCNO options{MQCNO_DEFAULT};
    options.Options = MQCNO_LOCAL_BINDING;
    call_verb(MQCONNX, name, &options, &connection_);
}

Program::~Program() {
    MQLONG completion = MQCC_OK, reason = MQRC_NONE;
    if (has_open_unit_) MQBACK(connection_, &completion, &reason);
    MQDISC(&connection_, &completion, &reason);
}

std::optional<Program::Got> Program::get(const std::string& queue, MQLONG options) {
    MQOD object = object_named({queue});
    if (input_ == MQHO_NONE) call_verb(MQOPEN, connection_, &object, MQOO_INPUT_SHARED, &input_);
    MQMD descriptor{MQMD_DEFAULT};
    MQGMO chosen{MQGMO_DEFAULT};
    chosen.Options = options | MQGMO_NO_PROPERTIES;
    has_open_unit_ |= (options & MQGMO_SYNCPOINT) != 0;
    std::string body(1000, '\0');
    MQLONG length = 0;
    if (!call_verb(MQGET, connection_, input_, &descriptor, &chosen, MQLONG(body.size()), body.data(),
                   &length))
        return std::nullopt;
    body.resize(static_cast<std::size_t>(length));
    return Got{number_of(body), {mqi::text_of(descriptor.ReplyToQ), mqi::text_of(descriptor.ReplyToQMgr)}};
}

void Program::put(const Address& to, int number, MQLONG options, MQLONG persistence, MQLONG type) {
    MQOD object = object_named(to);
    MQMD descriptor{MQMD_DEFAULT};
    descriptor.Persistence = persistence;
    descriptor.MsgType = type;
    MQPMO chosen{MQPMO_DEFAULT};
    chosen.Options = options;
    has_open_unit_ |= (options & MQPMO_SYNCPOINT) != 0;
    std::string body = body_of(number);
    call_verb(MQPUT1, connection_, &object, &descriptor, &chosen, MQLONG(body.size()), body.data());
}

void Program::commit() {
    has_open_unit_ = false;
    call_verb(MQCMIT, connection_);
}

void Program::disconnect() {
    call_verb(MQDISC, &connection_);
}

}  // namespace qm::faults

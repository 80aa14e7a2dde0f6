#include "libqm/mqi/message_handles.h"

#include <pthread.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "libqm/base/property.h"
#include "libqm/mqi/sessions.h"

namespace qm::mqi {
namespace {

constexpr Layout<MQCMHO> cmho_layout{"MQCMHO", {MQCMHO_DEFAULT}, MQRC_CMHO_ERROR};
constexpr Layout<MQDMHO> dmho_layout{"MQDMHO", {MQDMHO_DEFAULT}, MQRC_DMHO_ERROR};

struct MessageHandleTable {
    std::mutex mutex;
    std::map<MQHMSG, MessageHandle> handles;
    MQHMSG last = 0;
};

/// It is never destroyed, as other threads may use it while the process exits.
MessageHandleTable& message_handle_table() {
    static MessageHandleTable* const table = [] {
        constexpr auto unlock = [] { message_handle_table().mutex.unlock(); };
        ::pthread_atfork([] { message_handle_table().mutex.lock(); }, unlock, unlock);
        return new MessageHandleTable;
    }();
    return *table;
}

void check_owner(MQHCONN owner) {
    if (owner != MQHC_UNASSOCIATED_HCONN) find_session(owner);
}

/// The MQCOPY option that carries a property from the original message into the new one.
MQLONG copy_option(MQLONG action) {
    switch (action) {
        case MQACTP_NEW: return MQCOPY_ALL;
        case MQACTP_FORWARD: return MQCOPY_FORWARD;
        case MQACTP_REPLY: return MQCOPY_REPLY;
        case MQACTP_REPORT: return MQCOPY_REPORT;
        default: refuse(MQRC_ACTION_ERROR);
    }
}

}  // namespace

void MessageHandle::set(Entry entry) {
    const auto same = std::ranges::find(entries, property_path(entry.property.name), [](const Entry& other) {
        return property_path(other.property.name);
    });
    if (same != entries.end()) {
        *same = std::move(entry);
    } else if (entries.size() < max_properties) {
        entries.push_back(std::move(entry));
    } else {
        refuse(MQRC_PROPERTIES_TOO_BIG, fmt::format("a message may have {} properties", max_properties));
    }
}

void MessageHandle::erase(std::size_t index) {
    entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(index));
    if (cursor == index) cursor.reset();
    if (cursor > index) --*cursor;
    if (next > index) --next;
}

Warning create_message_handle(MQHCONN owner, void* options, MQHMSG& result) {
    result = MQHM_UNUSABLE_HMSG;
    check_owner(owner);
    const Passed chosen{options, cmho_layout};
    constexpr MQLONG validation = MQCMHO_NO_VALIDATION | MQCMHO_VALIDATE;
    check_options(chosen.Options, validation, {validation});
    MessageHandleTable& table = message_handle_table();
    const std::scoped_lock lock{table.mutex};
    table.handles[++table.last] = {.owner = owner, .checks_names = chosen.Options != MQCMHO_NO_VALIDATION};
    result = table.last;
    return MQRC_NONE;
}

Warning delete_message_handle(MQHCONN owner, MQHMSG& number, void* options) {
    return with_message_handle(owner, number, [&](MessageHandle& /*handle*/) {
        check_options(Passed{options, dmho_layout}.Options, MQDMHO_NONE);
        message_handle_table().handles.erase(std::exchange(number, MQHM_UNUSABLE_HMSG));
        return MQRC_NONE;
    });
}

void delete_message_handles(MQHCONN owner) {
    const std::scoped_lock lock{message_handle_table().mutex};
    std::erase_if(message_handle_table().handles,
                  [&](const auto& entry) { return entry.second.owner == owner; });
}

Warning with_message_handle(MQHCONN owner, MQHMSG number, const std::function<Warning(MessageHandle&)>& use) {
    check_owner(owner);
    MessageHandleTable& table = message_handle_table();
    const std::scoped_lock lock{table.mutex};
    const auto found = table.handles.find(number);
    if (found == table.handles.end() ||
        (found->second.owner != owner && found->second.owner != MQHC_UNASSOCIATED_HCONN))
        refuse(MQRC_HMSG_ERROR, fmt::format("the connection has no message handle {}", number));
    return use(found->second);
}

void check_message_handle(MQHCONN owner, MQHMSG number) {
    with_message_handle(owner, number, [](MessageHandle& /*handle*/) { return MQRC_NONE; });
}

void fill_message_handle(MQHCONN owner, MQHMSG number, const MQMD& descriptor,
                         const std::vector<Property>& properties) {
    with_message_handle(owner, number, [&](MessageHandle& handle) {
        handle = {.owner = handle.owner, .checks_names = handle.checks_names, .descriptor = descriptor};
        for (const Property& property : properties) handle.entries.push_back({property});
        return MQRC_NONE;
    });
}

std::vector<Property> properties_to_put(MQHCONN owner, const MQPMO& options, MQMD& descriptor) {
    const MQLONG copied = copy_option(options.Action);
    const bool takes_descriptor = (options.Options & MQPMO_MD_FOR_OUTPUT_ONLY) != 0;
    if (takes_descriptor && options.Action != MQACTP_NEW)
        not_supported("making the MQMD of a reply, a report or a forwarded message from a handle");
    MessageHandle joined;
    for (const MQHMSG number : {options.OriginalMsgHandle, options.NewMsgHandle}) {
        if (number == MQHM_NONE) continue;
        with_message_handle(owner, number, [&](const MessageHandle& handle) {
            for (const MessageHandle::Entry& entry : handle.entries)
                if (number == options.NewMsgHandle || copied == MQCOPY_ALL ||
                    (entry.description.CopyOptions & (copied | MQCOPY_ALL)) != 0)
                    joined.set(entry);
            joined.descriptor = handle.descriptor;
            return MQRC_NONE;
        });
    }
    joined.descriptor.Version = descriptor.Version;
    if (takes_descriptor) descriptor = joined.descriptor;
    std::vector<Property> properties;
    properties.reserve(joined.entries.size());
    for (MessageHandle::Entry& entry : joined.entries) properties.push_back(std::move(entry.property));
    return properties;
}

}  // namespace qm::mqi

#include "libqm/mqi/session.h"

#include <algorithm>
#include <atomic>

#include "libqm/routing/lineage.h"
#include "libqm/routing/resolve.h"

namespace qm::mqi {
namespace {

std::vector<ActingUser> users_of(Transaction& tx, const Session& session, const std::string& alternate) {
    std::vector<ActingUser> users = session.acting_users;
    if (alternate.empty()) return users;
    require(tx, session, RequiredAuthority::on_manager(Authority::altusr));
    users.emplace_back(alternate, tx.identity());
    return users;
}

}  // namespace

GroupProgress GroupProgress::after(const Descriptor& message, std::size_t length) {
    if ((message.message_flags & (MQMF_SEGMENT | MQMF_LAST_SEGMENT)) == MQMF_SEGMENT)
        return {message.group_id, message.sequence_number,
                static_cast<MQLONG>(static_cast<std::size_t>(message.segment_offset) + length),
                message.is_in_group(), true};
    if (!message.is_in_group() || message.is_last_in_group()) return {};
    return {message.group_id, std::min(message.sequence_number, INT32_MAX - 1) + 1, 0, true};
}

Handle& Session::handle(MQHOBJ wanted) {
    const auto found = handles.find(wanted);
    if (found == handles.end()) refuse(MQRC_HOBJ_ERROR, fmt::format("object handle {} is not open", wanted));
    return found->second;
}

MQHOBJ Session::add(Handle handle) {
    // Shared by all connections, so that one connection's handle means nothing to another.
    static std::atomic<std::uint32_t> opened = 0;
    MQHOBJ next = MQHO_NONE;
    while (next == MQHO_NONE || handles.contains(next)) next = static_cast<MQHOBJ>(++opened & INT32_MAX);
    handles.emplace(next, std::move(handle));
    return next;
}

void Session::join_unit(Handle& handle) {
    pending.is_begun = true;
    if (!handle.groups_before_unit) handle.groups_before_unit = handle.groups;
}

void require(Transaction& tx, const Session& session, const RequiredAuthority& need,
             const std::string& alternate_user) {
    require_rights(tx, {need});
    for (const ActingUser& user : users_of(tx, session, alternate_user)) user.require(tx, need);
}

void require(Transaction& tx, const Session& session, std::string_view topic, Authority authority,
             const std::string& alternate_user) {
    require_rights(tx, {Lineage{tx, topic}.need(tx, authority)});
    for (const ActingUser& user : users_of(tx, session, alternate_user)) user.require(tx, topic, authority);
}

void require_reply_queue(Transaction& tx, const Session& session, const Address& reply_to) {
    const bool is_own = std::ranges::any_of(session.handles, [&](const auto& open) {
        return open.second.is_own && open.second.resolved == reply_to;
    });
    if (!reply_to.queue.empty() && !is_own) require(tx, session, authority_to_put(tx, reply_to));
}

}  // namespace qm::mqi

#include "libqm/mqi/put.h"

#include "libqm/base/clock.h"
#include "libqm/base/property.h"
#include "libqm/base/report_options.h"
#include "libqm/base/stamp.h"
#include "libqm/formats/ibm_message.h"
#include "libqm/headers/rfh2.h"
#include "libqm/mqi/message_handles.h"
#include "libqm/mqi/open.h"
#include "libqm/mqi/syncpoint.h"
#include "libqm/objects/topic_string.h"
#include "libqm/queues/limits.h"

namespace qm::mqi {
namespace {

constexpr Layout<MQPMO> pmo_layout{
    "MQPMO", {MQPMO_DEFAULT}, MQRC_PMO_ERROR, {MQPMO_LENGTH_1, MQPMO_LENGTH_2, MQPMO_LENGTH_3}};

// Each of these has the value of the open option that it needs.
constexpr MQLONG passing_context = MQPMO_PASS_IDENTITY_CONTEXT | MQPMO_PASS_ALL_CONTEXT;
constexpr MQLONG giving_context = passing_context | MQPMO_SET_IDENTITY_CONTEXT | MQPMO_SET_ALL_CONTEXT;

void check_put_options(const Session& session, const MQPMO& options, const Address& address) {
    constexpr MQLONG syncpoint = MQPMO_SYNCPOINT | MQPMO_NO_SYNCPOINT,
                     context = giving_context | MQPMO_DEFAULT_CONTEXT | MQPMO_NO_CONTEXT,
                     response = MQPMO_ASYNC_RESPONSE | MQPMO_SYNC_RESPONSE;
    check_options(options.Options,
                  syncpoint | context | response | MQPMO_NEW_MSG_ID | MQPMO_NEW_CORREL_ID |
                      MQPMO_LOGICAL_ORDER | MQPMO_ALTERNATE_USER_AUTHORITY | MQPMO_FAIL_IF_QUIESCING |
                      MQPMO_RESOLVE_LOCAL_Q | MQPMO_WARN_IF_NO_SUBS_MATCHED | MQPMO_RETAIN |
                      MQPMO_MD_FOR_OUTPUT_ONLY | MQPMO_SCOPE_QMGR | MQPMO_SUPPRESS_REPLYTO |
                      MQPMO_NOT_OWN_SUBS,
                  {syncpoint, context, response});
    if (options.RecsPresent != 0) not_supported("distribution lists");
    if (!topic_of(address)) return;
    // Every subscription is of level 1, which any higher publication reaches.
    if (options.PubLevel < 0 || options.PubLevel > pmo_layout.initial.PubLevel)
        refuse(MQRC_PMO_ERROR, "PubLevel is not 0 to 9");
    if (options.PubLevel == 0) not_supported("publications of level 0");
    if ((options.Options & MQPMO_NOT_OWN_SUBS) != 0 &&
        std::ranges::any_of(session.handles, [](const auto& open) { return open.second.type == MQOT_NONE; }))
        not_supported("MQPMO_NOT_OWN_SUBS on a connection that has subscriptions");
}

void check_message(const MQMD& message) {
    if (message.MsgType < MQMT_SYSTEM_FIRST || message.MsgType > MQMT_APPL_LAST) refuse(MQRC_MSG_TYPE_ERROR);
    if (message.Expiry <= 0 && message.Expiry != MQEI_UNLIMITED) refuse(MQRC_EXPIRY_ERROR);
    if (message.Feedback < MQFB_NONE || message.Feedback > MQFB_APPL_LAST) refuse(MQRC_FEEDBACK_ERROR);
    if (message.Priority < MQPRI_PRIORITY_AS_PARENT) refuse(MQRC_PRIORITY_ERROR);
    if (message.Persistence < MQPER_PERSISTENCE_AS_PARENT || message.Persistence > MQPER_PERSISTENCE_AS_Q_DEF)
        refuse(MQRC_PERSISTENCE_ERROR);
    if ((message.MsgFlags & MQMF_REJECT_UNSUP_MASK) >= 2 * MQMF_LAST_MSG_IN_GROUP)
        refuse(MQRC_MSG_FLAGS_ERROR);
    if ((message.Report & MQRO_REJECT_UNSUP_MASK) != 0) refuse(MQRC_REPORT_OPTIONS_ERROR);
    constexpr MQLONG reports = MQRO_EXCEPTION | MQRO_EXPIRATION | MQRO_COA | MQRO_COD | MQRO_PAN | MQRO_NAN;
    if (text_of(message.ReplyToQ).empty() &&
        (message.MsgType == MQMT_REQUEST || (message.Report & reports) != 0))
        refuse(MQRC_MISSING_REPLY_TO_Q, "a request, or a message that asks for reports, needs a ReplyToQ");
}

void require_open_for_context(const Handle& handle, MQLONG option) {
    // Each open option allows those before it too.
    constexpr std::pair<MQLONG, MQLONG> kinds[] = {
        {MQOO_SET_ALL_CONTEXT, MQRC_NOT_OPEN_FOR_SET_ALL},
        {MQOO_SET_IDENTITY_CONTEXT, MQRC_NOT_OPEN_FOR_SET_IDENT},
        {MQOO_PASS_ALL_CONTEXT, MQRC_NOT_OPEN_FOR_PASS_ALL},
        {MQOO_PASS_IDENTITY_CONTEXT, MQRC_NOT_OPEN_FOR_PASS_IDENT},
    };
    for (const auto& [kind, reason] : kinds) {
        if (handle.has(kind)) return;
        if (option == kind) refuse(reason);
    }
}

const MQMD& saved_context(const Session& session, MQHOBJ number) {
    const auto source = session.handles.find(number);
    if (source == session.handles.end() || !source->second.has(MQOO_SAVE_ALL_CONTEXT))
        refuse(MQRC_CONTEXT_HANDLE_ERROR, "Context is not a queue that is open with MQOO_SAVE_ALL_CONTEXT");
    if (!source->second.context)
        refuse(MQRC_CONTEXT_NOT_AVAILABLE, "no message has been got with that handle");
    return *source->second.context;
}

/// Copies the fields from the one at offset `first` up to the one at `end`.
void copy_fields(MQMD& to, const MQMD& from, std::size_t first, std::size_t end) {
    std::memcpy(reinterpret_cast<char*>(&to) + first, reinterpret_cast<const char*>(&from) + first,
                end - first);
}

void set_context(const Session& session, MQMD& message, const MQPMO& options, Time now) {
    const MQLONG chosen = options.Options;
    const MQMD given = (chosen & passing_context) != 0 ? saved_context(session, options.Context) : message;
    const bool has_context = (chosen & MQPMO_NO_CONTEXT) == 0;
    const std::string stamp = has_context ? format_stamp(now) : std::string(16, ' ');
    set_text(message.UserIdentifier, has_context ? session.user : "");
    std::ranges::fill(message.AccountingToken, 0);
    set_text(message.ApplIdentityData, "");
    message.PutApplType = has_context ? MQAT_UNIX : MQAT_NO_CONTEXT;
    set_text(message.PutApplName, has_context ? session.application : "");
    set_text(message.PutDate, stamp);
    set_text(message.PutTime, std::string_view{stamp}.substr(sizeof message.PutDate));
    set_text(message.ApplOriginData, "");
    const bool keeps_origin = (chosen & (MQPMO_PASS_ALL_CONTEXT | MQPMO_SET_ALL_CONTEXT)) != 0;
    if ((chosen & giving_context) != 0)
        copy_fields(message, given, offsetof(MQMD, UserIdentifier),
                    keeps_origin ? offsetof(MQMD, GroupId) : offsetof(MQMD, PutApplType));
}

/// Takes an MQMDE off the front of the data, and its fields into the MQMD.
void absorb_extension(MQMD& message, std::string_view& data) {
    if (text_of(message.Format) != "MQHMDE" || !ibm::Structure::recognise(data, "MDE", 2, sizeof(MQMDE)))
        return;
    MQMDE extension;
    std::memcpy(&extension, data.data(), sizeof extension);
    if (extension.Version != MQMDE_VERSION_2)
        refuse(MQRC_MDE_ERROR, "the MQMDE is not in this host's encoding");
    data.remove_prefix(sizeof extension);
    message.Encoding = extension.Encoding;
    if (extension.CodedCharSetId > 0) message.CodedCharSetId = extension.CodedCharSetId;
    set_text(message.Format, text_of(extension.Format));
    set_id(message.GroupId, id_of(extension.GroupId));
    message.MsgSeqNumber = extension.MsgSeqNumber;
    message.Offset = extension.Offset;
    message.MsgFlags = extension.MsgFlags;
    message.OriginalLength = extension.OriginalLength;
}

/// A logical put must be like the one before it in its group.
void check_consistency(const Handle::Groups& before, const MQMD& message, bool in_unit) {
    if (!before.put.is_open()) return;
    const auto is_given = [](MQLONG persistence) {
        return persistence == MQPER_PERSISTENT || persistence == MQPER_NOT_PERSISTENT;
    };
    if (is_given(message.Persistence) && is_given(before.last_put.persistence) &&
        message.Persistence != before.last_put.persistence)
        refuse(MQRC_INCONSISTENT_PERSISTENCE, "the messages of a group must all be persistent, or none");
    if (in_unit != before.last_put.is_in_unit)
        refuse(MQRC_INCONSISTENT_UOW, "the messages of a group must all be put under syncpoint, or none");
}

void place_in_group(Session& session, MQMD& message, const GroupProgress* logical) {
    if ((message.MsgFlags & MQMF_LAST_MSG_IN_GROUP) != 0) message.MsgFlags |= MQMF_MSG_IN_GROUP;
    if ((message.MsgFlags & MQMF_LAST_SEGMENT) != 0) message.MsgFlags |= MQMF_SEGMENT;
    const bool in_group = (message.MsgFlags & MQMF_MSG_IN_GROUP) != 0,
               is_segment = (message.MsgFlags & MQMF_SEGMENT) != 0;
    if (logical != nullptr) {
        if (logical->in_segments && !is_segment)
            refuse(MQRC_INCOMPLETE_MSG, "the last segment has not been put");
        if (logical->in_group && !in_group)
            refuse(MQRC_INCOMPLETE_GROUP, "the group's last message has not been put");
        set_id(message.GroupId, logical->id);
        message.MsgSeqNumber = logical->sequence_number;
        message.Offset = logical->offset;
    }
    if (!in_group) message.MsgSeqNumber = 1;
    if (!is_segment) message.Offset = 0;
    if (message.MsgSeqNumber < 1) refuse(MQRC_MSG_SEQ_NUMBER_ERROR);
    if (message.Offset < 0) refuse(MQRC_OFFSET_ERROR);
    if (!in_group && !is_segment && (message.MsgFlags & MQMF_SEGMENTATION_ALLOWED) == 0) {
        set_id(message.GroupId, {});
    } else if (id_of(message.GroupId).empty()) {
        set_id(message.GroupId, session.manager.new_ids(1));
    }
}

Outbound decode(MQMD message, std::string_view data, Time now) {
    message.Version = MQMD_VERSION_2;
    if (message.CodedCharSetId <= 0) message.CodedCharSetId = utf8_ccsid;
    message.Priority = std::max(message.Priority, MQPRI_PRIORITY_AS_Q_DEF);
    message.BackoutCount = 0;
    const auto pad = [](auto&... fields) { (set_text(fields, text_of(fields)), ...); };
    pad(message.Format, message.ReplyToQ, message.ReplyToQMgr, message.UserIdentifier,
        message.ApplIdentityData, message.PutApplName, message.PutDate, message.PutTime,
        message.ApplOriginData);
    const std::string_view bytes{reinterpret_cast<const char*>(&message), sizeof message};
    ibm::Decoded decoded =
        ibm::from_ibm(ibm::Structure::recognise(bytes, "MD", 2, bytes.size()).value(), data, now);
    Descriptor& descriptor = decoded.descriptor;
    // The exact bytes matter only for headers, and for a context that has no time.
    if (decoded.body.size() == data.size() && descriptor.put_time != Time{}) descriptor.ibm_form.clear();
    // With a time, the rest of the context is left as the program has it.
    if (descriptor.put_time == Time{}) descriptor.put_time = now;
    if (descriptor.format == "MQDEAD" && !descriptor.dead_letter)
        refuse(MQRC_DLH_ERROR, "the format is MQDEAD, and the data does not start with a sound MQDLH");
    if (descriptor.format == ibm::rfh2_format && ibm::rfh2_size(decoded.body) == 0)
        refuse(MQRC_RFH_ERROR, "the format is MQHRF2, and the data does not start with a sound MQRFH2");
    return {{.id = decoded.id, .descriptor = std::move(descriptor), .body = std::string{decoded.body}}};
}

/// Fills in the program's MQMD, and returns the message.
Outbound compose(Session& session, const Handle& handle, MQMD& message, const MQPMO& options,
                 std::string_view data) {
    const auto has = [&](MQLONG option) { return (options.Options & option) != 0; };
    if (data.size() > session.max_length)
        refuse(MQRC_DATA_LENGTH_ERROR,
               fmt::format("the channel carries {} bytes at most", session.max_length),
               "Raise MaxMsgLength in the MQCD, and MAXMSGL on the SVRCONN channel.");
    if (data.size() > longest_body) refuse(MQRC_MSG_TOO_BIG_FOR_Q_MGR);
    if (has(MQPMO_LOGICAL_ORDER) && message.Version < MQMD_VERSION_2) refuse(MQRC_WRONG_MD_VERSION);
    std::vector<Property> properties = properties_to_put(session.number, options, message);
    check_message(message);
    const Time now = current_time();
    set_context(session, message, options, now);
    if (has(MQPMO_NEW_MSG_ID) || id_of(message.MsgId).empty())
        set_id(message.MsgId, session.manager.new_ids(1));
    if (has(MQPMO_NEW_CORREL_ID)) set_id(message.CorrelId, session.manager.new_ids(1));
    MQMD whole = message;
    absorb_extension(whole, data);
    place_in_group(session, whole, has(MQPMO_LOGICAL_ORDER) ? &handle.groups.put : nullptr);
    if (has(MQPMO_LOGICAL_ORDER)) check_consistency(handle.groups, whole, has(MQPMO_SYNCPOINT));
    if ((whole.MsgFlags & MQMF_SEGMENT) != 0 && whole.MsgType != MQMT_REPORT)
        whole.OriginalLength = static_cast<MQLONG>(data.size());
    copy_fields(message, whole, offsetof(MQMD, GroupId), offsetof(MQMD, MsgFlags));

    Outbound outbound = decode(whole, data, now);
    outbound.address = handle.address;
    outbound.handle = handle.binding;
    outbound.warns_if_unheard = has(MQPMO_WARN_IF_NO_SUBS_MATCHED);
    outbound.descriptor.properties = std::move(properties);
    outbound.descriptor.publication.retain = has(MQPMO_RETAIN);
    if (has(MQPMO_SUPPRESS_REPLYTO)) {
        if (asks_for_reports(outbound.descriptor)) refuse(MQRC_MISSING_REPLY_TO_Q);
        outbound.descriptor.reply_to = {};
    }
    try {
        check_descriptor(outbound.descriptor);
    } catch (const Error& excess) {
        refuse(MQRC_PROPERTIES_TOO_BIG, excess.what(), excess.cure());
    }
    return outbound;
}

Warning put_to(Session& session, Handle& handle, void* descriptor, MQPMO& options, std::string_view data,
               const std::function<void(Outbound&)>& adjust = {}) {
    check_put_options(session, options, handle.address);
    // A message handle can stand in for the MQMD.
    MQMD none = md_layout.initial;
    if (descriptor == nullptr &&
        (options.OriginalMsgHandle != MQHM_NONE || options.NewMsgHandle != MQHM_NONE))
        descriptor = &none;
    Passed message{descriptor, md_layout};
    MQPMO chosen = options;
    if (descriptor == &none) chosen.Options |= MQPMO_MD_FOR_OUTPUT_ONLY;
    Outbound outbound = compose(session, handle, message, chosen, data);
    if (adjust) adjust(outbound);
    const GroupProgress progress = GroupProgress::after(outbound.descriptor, outbound.body.size());
    const bool in_unit = (options.Options & MQPMO_SYNCPOINT) != 0;
    const bool leaves_group =
        handle.groups.last_put.is_logical && outbound.descriptor.group_id != handle.groups.put.id;
    const Warning abandoned = leaves_group ? handle.groups.put.unfinished() : MQRC_NONE;
    if (in_unit) session.join_unit(handle);
    const Stored stored = session.is_client() && (options.Options & MQPMO_ASYNC_RESPONSE) != 0
                              ? store_unseen(session, std::move(outbound), in_unit)
                              : store(session, std::move(outbound), in_unit);
    // Any put sets the place, which is how a program takes up a group that it had begun before.
    handle.groups.put = progress;
    handle.groups.last_put = {.is_logical = (options.Options & MQPMO_LOGICAL_ORDER) != 0,
                              .is_in_unit = in_unit,
                              .persistence = message.Persistence};
    const Address& resolved =
        handle.resolved.manager.empty() && !stored.resolved.queue.empty() ? stored.resolved : handle.resolved;
    set_text(options.ResolvedQName, resolved.queue);
    set_text(options.ResolvedQMgrName, resolved.manager);
    options.KnownDestCount = resolved.manager == session.manager.name() ? 1 : 0;
    options.UnknownDestCount = resolved.manager.empty() ? 0 : 1 - options.KnownDestCount;
    options.InvalidDestCount = 0;
    if (abandoned != MQRC_NONE) return abandoned;
    constexpr MQLONG highest_priority = 9;
    return message.Priority > highest_priority ? MQRC_PRIORITY_EXCEEDS_MAXIMUM : stored.warning;
}

}  // namespace

Warning put(Session& session, MQHOBJ number, void* descriptor, void* options, std::string_view data) {
    Handle& handle = session.handle(number);
    Passed chosen{options, pmo_layout};
    if (!handle.has(MQOO_OUTPUT)) refuse(MQRC_NOT_OPEN_FOR_OUTPUT);
    require_open_for_context(handle, chosen.Options & giving_context);
    return put_to(session, handle, descriptor, chosen, data);
}

Warning put_one(Session& session, void* object, void* descriptor, void* options, std::string_view data) {
    Passed destination{object, od_layout};
    Passed chosen{options, pmo_layout};
    check_options(chosen.Options, ~MQPMO_LOGICAL_ORDER);
    Handle handle{.address = address_of(session, destination)};
    const Warning warning = put_to(session, handle, descriptor, chosen, data, [&](Outbound& outbound) {
        outbound.open_options = MQOO_OUTPUT | (chosen.Options & (giving_context | MQPMO_RESOLVE_LOCAL_Q));
        if ((chosen.Options & MQPMO_ALTERNATE_USER_AUTHORITY) != 0)
            outbound.alternate_user = text_of(destination.AlternateUserId);
    });
    set_text(destination.ResolvedQName, text_of(chosen.ResolvedQName));
    set_text(destination.ResolvedQMgrName, text_of(chosen.ResolvedQMgrName));
    if (const auto topic = topic_of(handle.address)) set_text(destination.ResObjectString, object, *topic);
    return warning;
}

}  // namespace qm::mqi

#include "libqm/mqi/connect.h"

#include <cmqxc.h>
#include <pthread.h>

#include <cerrno>
#include <cstdlib>

#include "libqm/mqi/callbacks.h"
#include "libqm/mqi/client.h"
#include "libqm/mqi/log.h"
#include "libqm/mqi/message_handles.h"
#include "libqm/mqi/open.h"
#include "libqm/mqi/sessions.h"
#include "libqm/mqi/syncpoint.h"
#include "libqm/objects/catalog.h"
#include "libqm/state/channel_mode.h"
#include "storage/failure.h"

namespace qm::mqi {
namespace {

constexpr Layout<MQCNO> cno_layout{"MQCNO",
                                   {MQCNO_DEFAULT},
                                   MQRC_CNO_ERROR,
                                   {MQCNO_LENGTH_1, MQCNO_LENGTH_2, MQCNO_LENGTH_3, MQCNO_LENGTH_4,
                                    MQCNO_LENGTH_5, MQCNO_LENGTH_6, MQCNO_LENGTH_7, MQCNO_LENGTH_8}};
constexpr Layout<MQCSP> csp_layout{
    "MQCSP", {MQCSP_DEFAULT}, MQRC_CSP_ERROR, {MQCSP_LENGTH_1, MQCSP_LENGTH_2, MQCSP_LENGTH_3}};

constexpr MQLONG sharing_options =
    MQCNO_HANDLE_SHARE_NONE | MQCNO_HANDLE_SHARE_BLOCK | MQCNO_HANDLE_SHARE_NO_BLOCK;

void check_connect_options(MQLONG options) {
    constexpr MQLONG tags = MQCNO_SERIALIZE_CONN_TAG_Q_MGR | MQCNO_SERIALIZE_CONN_TAG_QSG |
                            MQCNO_RESTRICT_CONN_TAG_Q_MGR | MQCNO_RESTRICT_CONN_TAG_QSG;
    constexpr MQLONG highest = MQCNO_ACTIVITY_TRACE_DISABLED;
    check_options(options, highest | (highest - 1),
                  {sharing_options, MQCNO_LOCAL_BINDING | MQCNO_CLIENT_BINDING,
                   MQCNO_RECONNECT | MQCNO_RECONNECT_DISABLED | MQCNO_RECONNECT_Q_MGR});
    if ((options & tags) != 0) not_supported("connection tags");
}

ClientChannel channel_of(const MQCD& definition) {
    // Programs that are built for MQ 10 have a version 13, which only adds fields.
    if (definition.Version < MQCD_VERSION_1 || definition.Version > MQCD_CURRENT_VERSION + 1 ||
        definition.MaxMsgLength < 0)
        refuse(MQRC_CD_ERROR, "the MQCD has a bad Version or MaxMsgLength");
    return {text_of(definition.ChannelName),
            definition.Version == MQCD_VERSION_1 ? text_of(definition.ShortConnectionName)
                                                 : text_of(definition.ConnectionName),
            static_cast<std::size_t>(definition.MaxMsgLength)};
}

/// Nothing for a local connection. A program that has been told of any channel never falls back on one.
std::optional<std::vector<ClientChannel>> channels_for(const std::string& name,
                                                       const Passed<MQCNO>& options) {
    const char* variable = std::getenv("MQ_CONNECT_TYPE");
    const std::string_view type = variable != nullptr ? variable : "";
    const bool must_be_client = (options.Options & MQCNO_CLIENT_BINDING) != 0 || type == "CLIENT";
    if ((options.Options & MQCNO_LOCAL_BINDING) != 0 || (type == "LOCAL" && !must_be_client))
        return std::nullopt;
    if (const void* definition =
            pointed_to(options.ClientConnPtr, options.address(), options.ClientConnOffset);
        definition != nullptr && (options.Options & MQCNO_CD_FOR_OUTPUT_ONLY) == 0)
        return {{channel_of(*static_cast<const MQCD*>(definition))}};
    auto channels = configured_channels(
        name, text_of({options.CCDTUrlPtr, options.CCDTUrlOffset, 0, options.CCDTUrlLength},
                      options.address(), MQRC_CCDT_URL_ERROR));
    if (!channels && must_be_client)
        refuse(MQRC_Q_MGR_NAME_ERROR, "a client connection has no channel",
               "Give an MQCD, or set MQSERVER or MQCCDTURL.");
    return channels;
}

std::string given_user(const Passed<MQCNO>& options) {
    void* address = pointed_to(options.SecurityParmsPtr, options.address(), options.SecurityParmsOffset);
    if (address == nullptr) return {};
    const Passed security{address, csp_layout};
    if (security.AuthenticationType == MQCSP_AUTH_ID_TOKEN) not_supported("authentication tokens");
    if (security.AuthenticationType == MQCSP_AUTH_NONE) return {};
    if (security.AuthenticationType != MQCSP_AUTH_USER_ID_AND_PWD)
        refuse(MQRC_CSP_ERROR, "the MQCSP has a bad AuthenticationType");
    const std::string user =
        text_of({security.CSPUserIdPtr, security.CSPUserIdOffset, 0, security.CSPUserIdLength}, address,
                MQRC_CSP_ERROR);
    return text_of(user.data(), user.size());
}

std::string application_name(const MQCNO& options) {
    if (std::string name = text_of(options.ApplName); !name.empty()) return name;
    const char* name = std::getenv("MQAPPLNAME");
    return text_of(name != nullptr && *name != '\0' ? name : program_invocation_short_name,
                   MQ_APPL_NAME_LENGTH);
}

/// Returns its MCAUSER.
std::string use_channel(Transaction& tx, Session& session, const ClientChannel& client) {
    const Object channel = require_object(tx, ObjectClass::channel, client.name);
    if (channel.type != ObjectType::server_connection)
        refuse(MQRC_CHANNEL_CONFIG_ERROR, fmt::format("channel {} is not a SVRCONN", channel.name));
    if (channel_mode(tx, channel.name) == ChannelMode::stopped)
        refuse(MQRC_CHANNEL_NOT_AVAILABLE, fmt::format("channel {} is stopped", channel.name));
    session.channel = channel.name;
    for (const std::size_t limit : {client.max_length, static_cast<std::size_t>(channel.number("MAXMSGL"))})
        if (limit > 0) session.max_length = std::min(session.max_length, limit);
    return std::string{channel.text("MCAUSER")};
}

/// `channel` is null for a local connection.
std::shared_ptr<Session> open_session(std::string name, const Passed<MQCNO>& options,
                                      const ClientChannel* channel) {
    const Home home = Home::from_environment();
    if (channel != nullptr) {
        const std::string reached = manager_at(home, channel->connection, name);
        if (!name.empty() && !name.starts_with('*') && name != reached)
            refuse(MQRC_Q_MGR_NAME_ERROR,
                   fmt::format("'{}' leads to {}, not to {}", channel->connection, reached, name));
        name = reached;
    }
    auto session = std::make_shared<Session>(Manager{home, name}, application_name(options));
    Snapshot tx{session->manager, Sync::later};
    session->max_handles = static_cast<std::size_t>(manager_object(tx).number("MAXHANDS"));
    session->user = current_user_name(tx.identity());
    for (const std::string& user :
         {channel != nullptr ? use_channel(tx, *session, *channel) : "", given_user(options)}) {
        if (user.empty()) continue;
        session->acting_users.emplace_back(user, tx.identity());
        // Anyone else could sign messages with a name that nothing has proved.
        if (holds_every_right(session->manager)) session->user = user;
    }
    require(tx, *session, RequiredAuthority::on_manager(Authority::connect));
    if (session->is_client()) session->listed = {session->manager, session->opener()};
    return session;
}

std::shared_ptr<Session> open_first(const std::string& name, const Passed<MQCNO>& options) {
    const auto channels = channels_for(name, options);
    if (!channels) return open_session(name, options, nullptr);
    for (const ClientChannel& channel : std::span{*channels}.first(channels->size() - 1)) {
        try {
            return open_session(name, options, &channel);
        } catch (const Error& refusal) {
            log_warning(refusal.summary());
        }
    }
    return open_session(name, options, &channels->back());
}

/// For a thread that is ending: no other could ever release what its unshared sessions hold.
void end_unshared_sessions() {
    // A cancel that is pending would cut the backout short.
    ::pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, nullptr);
    for (const MQHCONN number : unshared_sessions()) {
        const Turn turn{number, Turn::Interrupts::yes};
        Session& session = *turn;
        session.is_ownerless =
            session.consumers.state == Consumers::State::started && !session.consumers.is_inside();
        if (!session.is_ownerless) abandon(session);
    }
}

/// Unlike that of a thread_local, a key's destructor does not run when the process exits. This one waits for
/// the second round, as the program's own may call MQDISC in the first.
void end_sessions_with_thread() {
    static const char first_round = 0, second_round = 0;
    static const pthread_key_t key = [] {
        const auto on_thread_end = [](void* round) {
            try {
                round == &first_round ? void(::pthread_setspecific(key, &second_round))
                                      : end_unshared_sessions();
            } catch (const std::exception&) {
                log_warning("a thread has ended without MQDISC: " + current_error().summary());
            }
        };
        pthread_key_t made{};
        if (const int error = ::pthread_key_create(&made, on_thread_end); error != 0)
            throw std::system_error{error, std::generic_category(), "pthread_key_create"};
        return made;
    }();
    ::pthread_setspecific(key, &first_round);
}

/// This thread's unshared connection to the manager. One whose store has been replaced is ended instead.
std::optional<MQHCONN> working_connection(std::string_view manager) {
    for (const MQHCONN number : unshared_sessions(manager)) {
        const Turn turn{number, Turn::Interrupts::yes};
        try {
            Snapshot{(*turn).manager, Sync::later}.commit(Sync::later);
            return number;
        } catch (const storage::Failure& failure) {
            if (failure.kind() != storage::Failure::Kind::replaced) throw;
            abandon(*turn);
        }
    }
    return std::nullopt;
}

}  // namespace

Warning connect(const MQCHAR* name, void* options, MQHCONN& result) {
    result = MQHC_UNUSABLE_HCONN;
    Passed chosen{options, cno_layout};
    check_connect_options(chosen.Options);
    const auto session = open_first(name != nullptr ? text_of(name, MQ_Q_MGR_NAME_LENGTH) : "", chosen);
    session->thread = thread_number();
    if ((chosen.Options & sharing_options) != 0) session->sharing = chosen.Options & sharing_options;
    if (session->sharing == MQCNO_HANDLE_SHARE_NONE) {
        if (const auto earlier = working_connection(session->manager.name())) {
            result = *earlier;
            return MQRC_ALREADY_CONNECTED;
        }
        end_sessions_with_thread();
    }
    const MessageId id = session->manager.new_ids(1);
    set_id(chosen.ConnectionId, id);
    if ((chosen.Options & MQCNO_GENERATE_CONN_TAG) != 0) std::ranges::copy(id.bytes, chosen.ConnTag);
    result = add_session(session);
    return MQRC_NONE;
}

Warning disconnect(Session& session) {
    end_callbacks(session);
    session.is_closed = true;
    remove_session(session.number);
    delete_message_handles(session.number);
    Warning warning = MQRC_NONE;
    try {
        warning = commit(session);
    } catch (const Error& failure) {
        if (failure.reason() != Reason{MQRC_BACKED_OUT}) throw;
        log_warning(failure.summary());
        warning = MQRC_BACKED_OUT;
    }
    while (!session.handles.empty()) close(session, session.handles.rbegin()->first, MQCO_NONE);
    // A snapshot syncs all that it shows.
    Snapshot{session.manager, Manager::Need::any_state}.commit();
    return warning;
}

void abandon(Session& session) {
    // A callback that is running finishes first, and may disconnect.
    end_callbacks(session);
    if (session.is_closed) return;
    session.pending.is_doomed = true;
    for (const auto step : {back_out, disconnect}) {
        try {
            step(session);
        } catch (const std::exception&) {
            log_warning("a connection was ended without MQDISC: " + current_error().summary());
        }
    }
}

}  // namespace qm::mqi

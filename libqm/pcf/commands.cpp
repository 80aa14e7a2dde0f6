#include "libqm/pcf/commands.h"

#include <algorithm>

#include "libqm/pcf/table/rows.h"

namespace qm::pcf {
namespace {

constexpr std::int32_t no_object = MQRC_UNKNOWN_OBJECT_NAME;

constexpr Target manager_target{"QMGR", 0, MQIACF_Q_MGR_ATTRS, no_object, {&table::manager}};
constexpr Target queues{"QUEUE", MQCA_Q_NAME, MQIACF_Q_ATTRS, no_object, {&table::queue}};
constexpr Target channels{"CHANNEL", MQCACH_CHANNEL_NAME, MQIACF_CHANNEL_ATTRS, no_object, {&table::channel}};
constexpr Target listeners{
    "LISTENER", MQCACH_LISTENER_NAME, MQIACF_LISTENER_ATTRS, no_object, {&table::listener}};
constexpr Target namelists{
    "NAMELIST", MQCA_NAMELIST_NAME, MQIACF_NAMELIST_ATTRS, no_object, {&table::namelist}};
constexpr Target processes{"PROCESS", MQCA_PROCESS_NAME, MQIACF_PROCESS_ATTRS, no_object, {&table::process}};
constexpr Target authinfos{
    "AUTHINFO", MQCA_AUTH_INFO_NAME, MQIACF_AUTH_INFO_ATTRS, no_object, {&table::authinfo}};
constexpr Target topics{"TOPIC", MQCA_TOPIC_NAME, MQIACF_TOPIC_ATTRS, no_object, {&table::topic}};
constexpr Target topic_strings{"TOPICSTR", MQCA_TOPIC_STRING, 0, MQRCCF_TOPIC_STRING_NOT_FOUND};
constexpr Target subscriptions{
    "SUB", MQCACF_SUB_NAME, MQIACF_SUB_ATTRS, MQRC_NO_SUBSCRIPTION, {&table::subscription}};
constexpr Target connections{"CONN",
                             MQBACF_CONNECTION_ID,
                             MQIACF_CONNECTION_ATTRS,
                             MQRCCF_CONNECTION_ID_ERROR,
                             {&table::connection, &table::queue_status}};
constexpr Target authority_records{"AUTHREC", 0, 0, no_object, {&table::authority_record}};
constexpr Target security{"SECURITY"};

constexpr Target manager_state{"QMSTATUS", 0, MQIACF_Q_MGR_STATUS_ATTRS, no_object, {&table::manager_status}};
constexpr Target queue_states{
    "QSTATUS", MQCA_Q_NAME, MQIACF_Q_STATUS_ATTRS, no_object, {&table::queue_status}};
constexpr Target channel_states{"CHSTATUS",
                                MQCACH_CHANNEL_NAME,
                                MQIACH_CHANNEL_INSTANCE_ATTRS,
                                MQRCCF_CHL_STATUS_NOT_FOUND,
                                {&table::channel_status}};
constexpr Target listener_states{"LSSTATUS",
                                 MQCACH_LISTENER_NAME,
                                 MQIACF_LISTENER_STATUS_ATTRS,
                                 MQRCCF_LSTR_STATUS_NOT_FOUND,
                                 {&table::listener}};
constexpr Target topic_states{"TPSTATUS",
                              MQCA_TOPIC_STRING,
                              MQIACF_TOPIC_STATUS_ATTRS,
                              MQRCCF_TOPIC_STRING_NOT_FOUND,
                              {&table::topic_status, &table::topic}};
constexpr Target subscription_states{"SBSTATUS",
                                     MQCACF_SUB_NAME,
                                     MQIACF_SUB_STATUS_ATTRS,
                                     MQRC_NO_SUBSCRIPTION,
                                     {&table::subscription_status, &table::subscription}};

constexpr Command command_rows[] = {
    {MQCMD_CHANGE_Q_MGR, "ALTER", &manager_target},
    {MQCMD_INQUIRE_Q_MGR, "DISPLAY", &manager_target},
    {MQCMD_INQUIRE_Q_MGR_STATUS, "DISPLAY", &manager_state},
    {MQCMD_INQUIRE_CONNECTION, "DISPLAY", &connections},
    {MQCMD_PING_Q_MGR, "PING", &manager_target},
    {MQCMD_SET_AUTH_REC, "SET", &authority_records},
    {MQCMD_DELETE_AUTH_REC, "DELETE", &authority_records},
    {MQCMD_REFRESH_SECURITY, "REFRESH", &security},

    {MQCMD_CREATE_Q, "DEFINE", &queues},
    {MQCMD_COPY_Q, "DEFINE", &queues, MQCACF_FROM_Q_NAME, MQCACF_TO_Q_NAME},
    {MQCMD_CHANGE_Q, "ALTER", &queues},
    {MQCMD_DELETE_Q, "DELETE", &queues},
    {MQCMD_INQUIRE_Q, "DISPLAY", &queues},
    {.id = MQCMD_INQUIRE_Q_NAMES,
     .verb = "DISPLAY",
     .target = &queues,
     .names = MQCACF_Q_NAMES,
     .types = MQIACF_Q_TYPES},
    {MQCMD_INQUIRE_Q_STATUS, "DISPLAY", &queue_states},
    {MQCMD_CLEAR_Q, "CLEAR", &queues},

    {MQCMD_CREATE_CHANNEL, "DEFINE", &channels},
    {MQCMD_COPY_CHANNEL, "DEFINE", &channels, MQCACF_FROM_CHANNEL_NAME, MQCACF_TO_CHANNEL_NAME},
    {MQCMD_CHANGE_CHANNEL, "ALTER", &channels},
    {MQCMD_DELETE_CHANNEL, "DELETE", &channels},
    {MQCMD_INQUIRE_CHANNEL, "DISPLAY", &channels},
    {.id = MQCMD_INQUIRE_CHANNEL_NAMES,
     .verb = "DISPLAY",
     .target = &channels,
     .names = MQCACH_CHANNEL_NAMES,
     .types = MQIACH_CHANNEL_TYPES},
    {MQCMD_INQUIRE_CHANNEL_STATUS, "DISPLAY", &channel_states},
    {MQCMD_START_CHANNEL, "START", &channels},
    {MQCMD_STOP_CHANNEL, "STOP", &channels},
    {MQCMD_PING_CHANNEL, "PING", &channels},
    {MQCMD_RESET_CHANNEL, "RESET", &channels},
    {MQCMD_RESOLVE_CHANNEL, "RESOLVE", &channels},

    {MQCMD_CREATE_LISTENER, "DEFINE", &listeners},
    {MQCMD_COPY_LISTENER, "DEFINE", &listeners, MQCACF_FROM_LISTENER_NAME, MQCACF_TO_LISTENER_NAME},
    {MQCMD_CHANGE_LISTENER, "ALTER", &listeners},
    {MQCMD_DELETE_LISTENER, "DELETE", &listeners},
    {MQCMD_INQUIRE_LISTENER, "DISPLAY", &listeners},
    {MQCMD_INQUIRE_LISTENER_STATUS, "DISPLAY", &listener_states},
    {MQCMD_START_CHANNEL_LISTENER, "START", &listeners},
    {MQCMD_STOP_CHANNEL_LISTENER, "STOP", &listeners},

    {MQCMD_CREATE_NAMELIST, "DEFINE", &namelists},
    {MQCMD_COPY_NAMELIST, "DEFINE", &namelists, MQCACF_FROM_NAMELIST_NAME, MQCACF_TO_NAMELIST_NAME},
    {MQCMD_CHANGE_NAMELIST, "ALTER", &namelists},
    {MQCMD_DELETE_NAMELIST, "DELETE", &namelists},
    {MQCMD_INQUIRE_NAMELIST, "DISPLAY", &namelists},
    {.id = MQCMD_INQUIRE_NAMELIST_NAMES,
     .verb = "DISPLAY",
     .target = &namelists,
     .names = MQCACF_NAMELIST_NAMES},

    {MQCMD_CREATE_PROCESS, "DEFINE", &processes},
    {MQCMD_COPY_PROCESS, "DEFINE", &processes, MQCACF_FROM_PROCESS_NAME, MQCACF_TO_PROCESS_NAME},
    {MQCMD_CHANGE_PROCESS, "ALTER", &processes},
    {MQCMD_DELETE_PROCESS, "DELETE", &processes},
    {MQCMD_INQUIRE_PROCESS, "DISPLAY", &processes},
    {.id = MQCMD_INQUIRE_PROCESS_NAMES,
     .verb = "DISPLAY",
     .target = &processes,
     .names = MQCACF_PROCESS_NAMES},

    {MQCMD_CREATE_AUTH_INFO, "DEFINE", &authinfos},
    {MQCMD_COPY_AUTH_INFO, "DEFINE", &authinfos, MQCACF_FROM_AUTH_INFO_NAME, MQCACF_TO_AUTH_INFO_NAME},
    {MQCMD_CHANGE_AUTH_INFO, "ALTER", &authinfos},
    {MQCMD_DELETE_AUTH_INFO, "DELETE", &authinfos},
    {MQCMD_INQUIRE_AUTH_INFO, "DISPLAY", &authinfos},

    {MQCMD_CREATE_TOPIC, "DEFINE", &topics},
    {MQCMD_COPY_TOPIC, "DEFINE", &topics, MQCACF_FROM_TOPIC_NAME, MQCACF_TO_TOPIC_NAME},
    {MQCMD_CHANGE_TOPIC, "ALTER", &topics},
    {MQCMD_DELETE_TOPIC, "DELETE", &topics},
    {MQCMD_INQUIRE_TOPIC, "DISPLAY", &topics},
    {.id = MQCMD_INQUIRE_TOPIC_NAMES, .verb = "DISPLAY", .target = &topics, .names = MQCACF_TOPIC_NAMES},
    {MQCMD_INQUIRE_TOPIC_STATUS, "DISPLAY", &topic_states},
    {MQCMD_CLEAR_TOPIC_STRING, "CLEAR", &topic_strings},

    {MQCMD_CREATE_SUBSCRIPTION, "DEFINE", &subscriptions},
    {MQCMD_COPY_SUBSCRIPTION, "DEFINE", &subscriptions, MQCACF_FROM_SUB_NAME, MQCACF_TO_SUB_NAME},
    {MQCMD_CHANGE_SUBSCRIPTION, "ALTER", &subscriptions},
    {MQCMD_DELETE_SUBSCRIPTION, "DELETE", &subscriptions},
    {MQCMD_INQUIRE_SUBSCRIPTION, "DISPLAY", &subscriptions},
    {MQCMD_INQUIRE_SUB_STATUS, "DISPLAY", &subscription_states},
};

constexpr Word replacing[] = {{"", MQRP_NO}, {"REPLACE", MQRP_YES}};
constexpr Word forcing[] = {{"", MQFC_NO}, {"FORCE", MQFC_YES}};
constexpr Word purging[] = {{"", MQPO_NO}, {"PURGE", MQPO_YES}};
constexpr Word cluster_information[] = {{"CLUSINFO", 0}, {"CLUSINFO", 1}};
constexpr Word instances[] = {{"", MQOT_CURRENT_CHANNEL}, {"SAVED", MQOT_SAVED_CHANNEL}};
constexpr Word channel_tables[] = {{"QMGR", MQCHTAB_Q_MGR}, {"CLNTTBL", MQCHTAB_CLNTCONN}};
constexpr Word stop_modes[] = {
    {"FORCE", MQMODE_FORCE}, {"QUIESCE", MQMODE_QUIESCE}, {"TERMINATE", MQMODE_TERMINATE}};
constexpr Word stop_states[] = {{"INACTIVE", MQCHS_INACTIVE}, {"STOPPED", MQCHS_STOPPED}};
constexpr Word resolutions[] = {{"COMMIT", MQIDO_COMMIT}, {"BACKOUT", MQIDO_BACKOUT}};
constexpr Word clear_types[] = {{"RETAINED", MQCLRT_RETAINED}};
constexpr Word clear_scopes[] = {{"LOCAL", MQCLRS_LOCAL}};
constexpr Word security_types[] = {
    {"AUTHSERV", MQSECTYPE_AUTHSERV}, {"CONNAUTH", MQSECTYPE_CONNAUTH}, {"SSL", MQSECTYPE_SSL}};
constexpr Word manager_status_types[] = {{"QMGR", MQIACF_Q_MGR_STATUS_INFO_Q_MGR}};

constexpr Selector option_rows[] = {
    table::option(MQIACF_REPLACE, "REPLACE", replacing),
    table::option(MQIACF_FORCE, "FORCE", forcing),
    table::option(MQIACF_PURGE, "PURGE", purging),
    table::option(MQIACF_CLUSTER_INFO, "CLUSINFO", cluster_information),
    table::option(MQIACH_CHANNEL_INSTANCE_TYPE, "SAVED", instances),
    table::integer(MQIACF_REMOVE_AUTHREC, "AUTHREC", table::yes_no),
    table::integer(MQIACF_IGNORE_STATE, "IGNSTATE", table::yes_no),
    table::integer(MQIACH_CHANNEL_TABLE, "CHLTABLE", channel_tables),
    table::integer(MQIACF_MODE, "MODE", stop_modes),
    table::integer(MQIACH_CHANNEL_STATUS, "STATUS", stop_states),
    table::integer(MQIACH_IN_DOUBT, "ACTION", resolutions),
    table::integer(MQIACH_MSG_SEQUENCE_NUMBER, "SEQNUM"),
    table::integer(MQIACH_DATA_COUNT, "DATALEN"),
    table::integer(MQIACF_CLEAR_TYPE, "CLRTYPE", clear_types),
    table::integer(MQIACF_CLEAR_SCOPE, "SCOPE", clear_scopes),
    table::integer(MQIACF_SECURITY_TYPE, "TYPE", security_types),
    table::integer(MQIACF_Q_MGR_STATUS_INFO_TYPE, "TYPE", manager_status_types),
};

const Command* first_command(const auto& fits) {
    const auto* found = std::ranges::find_if(command_rows, fits);
    return found == std::end(command_rows) ? nullptr : found;
}

}  // namespace

constinit const Target topic_subscribers{
    "TPSTATUS",
    MQCA_TOPIC_STRING,
    MQIACF_TOPIC_STATUS_ATTRS,
    MQRCCF_TOPIC_STRING_NOT_FOUND,
    {&table::topic_status, &table::subscription_status, &table::subscription}};

constinit const Selectors options = option_rows;

const Command* find_command(std::int32_t id) {
    return first_command([&](const Command& command) { return command.id == id; });
}

const Command* find_command(std::string_view verb, std::string_view keyword) {
    if (has_word("QLOCAL QALIAS QREMOTE QMODEL QCLUSTER", keyword)) keyword = queues.keyword;
    return first_command(
        [&](const Command& command) { return command.verb == verb && command.target->keyword == keyword; });
}

}  // namespace qm::pcf

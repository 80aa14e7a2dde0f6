#include "libqm/pcf/table/rows.h"

namespace qm::pcf::table {
namespace {

constexpr Word channel_types[] = {{"SDR", MQCHT_SENDER},      {"SVR", MQCHT_SERVER},
                                  {"RCVR", MQCHT_RECEIVER},   {"RQSTR", MQCHT_REQUESTER},
                                  {"CLUSSDR", MQCHT_CLUSSDR}, {"CLUSRCVR", MQCHT_CLUSRCVR},
                                  {"SVRCONN", MQCHT_SVRCONN}, {"CLNTCONN", MQCHT_CLNTCONN},
                                  {"AMQP", MQCHT_AMQP},       {"MQTT", MQCHT_MQTT},
                                  {"ALL", MQCHT_ALL}};
constexpr Word affinities[] = {{"NONE", MQCAFTY_NONE}, {"PREFERRED", MQCAFTY_PREFERRED}};
constexpr Word keep_alives[] = {{"AUTO", MQKAI_AUTO}};
constexpr Word compressions[] = {
    {"NONE", MQCOMPRESS_NONE},         {"SYSTEM", MQCOMPRESS_SYSTEM},     {"RLE", MQCOMPRESS_RLE},
    {"ZLIBFAST", MQCOMPRESS_ZLIBFAST}, {"ZLIBHIGH", MQCOMPRESS_ZLIBHIGH}, {"LZ4FAST", MQCOMPRESS_LZ4FAST},
    {"LZ4HIGH", MQCOMPRESS_LZ4HIGH},   {"ANY", MQCOMPRESS_ANY},           {"", MQCOMPRESS_NOT_AVAILABLE}};
constexpr Word reconnections[] = {
    {"NO", MQRCN_NO}, {"YES", MQRCN_YES}, {"QMGR", MQRCN_Q_MGR}, {"DISABLED", MQRCN_DISABLED}};
constexpr Word agent_types[] = {{"PROCESS", MQMCAT_PROCESS}, {"THREAD", MQMCAT_THREAD}};
constexpr Word speeds[] = {{"NORMAL", MQNPMS_NORMAL}, {"FAST", MQNPMS_FAST}};
constexpr Word put_authorities[] = {{"DEF", MQPA_DEFAULT},
                                    {"CTX", MQPA_CONTEXT},
                                    {"ONLYMCA", MQPA_ONLY_MCA},
                                    {"ALTMCA", MQPA_ALTERNATE_OR_MCA}};
constexpr Word resets[] = {{"NO", MQCHRR_RESET_NOT_REQUESTED}};
constexpr Word client_certificates[] = {
    {"REQUIRED", MQSCA_REQUIRED}, {"OPTIONAL", MQSCA_OPTIONAL}, {"NEVER", MQSCA_NEVER_REQUIRED}};
constexpr Word current_instance[] = {{"YES", MQOT_CURRENT_CHANNEL}};
constexpr Word saved_instance[] = {{"YES", MQOT_SAVED_CHANNEL}};
constexpr Word agent_states[] = {{"RUNNING", MQMCAS_RUNNING}, {"NOT RUNNING", MQMCAS_STOPPED}};
constexpr Word channel_states[] = {
    {"INACTIVE", MQCHS_INACTIVE}, {"BINDING", MQCHS_BINDING},       {"STARTING", MQCHS_STARTING},
    {"RUNNING", MQCHS_RUNNING},   {"STOPPING", MQCHS_STOPPING},     {"RETRYING", MQCHS_RETRYING},
    {"STOPPED", MQCHS_STOPPED},   {"REQUESTING", MQCHS_REQUESTING}, {"PAUSED", MQCHS_PAUSED}};
constexpr Word channel_substates[] = {
    {"", MQCHSSTATE_OTHER}, {"MQGET", MQCHSSTATE_IN_MQGET}, {"RECEIVE", MQCHSSTATE_RECEIVING}};
constexpr Word listener_controls[] = {{"QMGR", MQSVC_CONTROL_Q_MGR},
                                      {"STARTONLY", MQSVC_CONTROL_Q_MGR_START},
                                      {"MANUAL", MQSVC_CONTROL_MANUAL}};

constexpr Selector channel_rows[] = {
    string(MQCACH_CHANNEL_NAME, "CHANNEL", MQ_CHANNEL_NAME_LENGTH),
    integer(MQIACH_CHANNEL_TYPE, "CHLTYPE", channel_types),
    integer(MQIACH_CONNECTION_AFFINITY, "AFFINITY", affinities),
    altered_date,
    altered_time,
    integer(MQIACH_AMQP_KEEP_ALIVE, "AMQPKA", keep_alives),
    integer(MQIACH_BACKLOG, "BACKLOG"),
    integer(MQIACH_BATCH_HB, "BATCHHB"),
    integer(MQIACH_BATCH_INTERVAL, "BATCHINT"),
    integer(MQIACH_BATCH_DATA_LIMIT, "BATCHLIM"),
    integer(MQIACH_BATCH_SIZE, "BATCHSZ"),
    string(MQCA_CERT_LABEL, "CERTLABL", MQ_CERT_LABEL_LENGTH),
    integer(MQIACH_CLIENT_CHANNEL_WEIGHT, "CLNTWGHT"),
    cluster,
    cluster_list,
    integer(MQIACH_CLWL_CHANNEL_PRIORITY, "CLWLPRTY"),
    integer(MQIACH_CLWL_CHANNEL_RANK, "CLWLRANK"),
    integer(MQIACH_CLWL_CHANNEL_WEIGHT, "CLWLWGHT"),
    integers(MQIACH_HDR_COMPRESSION, "COMPHDR", compressions),
    integers(MQIACH_MSG_COMPRESSION, "COMPMSG", compressions),
    string(MQCACH_CONNECTION_NAME, "CONNAME", MQ_CONN_NAME_LENGTH),
    integer(MQIACH_DATA_CONVERSION, "CONVERT", yes_no),
    integer(MQIACH_DEF_RECONNECT, "DEFRECON", reconnections),
    string(MQCACH_DESC, "DESCR", MQ_CHANNEL_DESC_LENGTH),
    integer(MQIACH_DISC_INTERVAL, "DISCINT"),
    integer(MQIACH_HB_INTERVAL, "HBINT"),
    string(MQCACH_JAAS_CONFIG, "JAASCFG"),
    integer(MQIACH_KEEP_ALIVE_INTERVAL, "KAINT", keep_alives),
    string(MQCACH_LOCAL_ADDRESS, "LOCLADDR", MQ_LOCAL_ADDRESS_LENGTH),
    integer(MQIACH_LONG_RETRY, "LONGRTY"),
    integer(MQIACH_LONG_TIMER, "LONGTMR"),
    integer(MQIACH_MAX_INSTANCES, "MAXINST"),
    integer(MQIACH_MAX_INSTS_PER_CLIENT, "MAXINSTC"),
    integer(MQIACH_MAX_MSG_LENGTH, "MAXMSGL"),
    string(MQCACH_MCA_NAME, "MCANAME", MQ_MCA_NAME_LENGTH),
    integer(MQIACH_MCA_TYPE, "MCATYPE", agent_types),
    string(MQCACH_MCA_USER_ID, "MCAUSER", MQ_MAX_MCA_USER_ID_LENGTH),
    string(MQCACH_MODE_NAME, "MODENAME", MQ_MODE_NAME_LENGTH),
    integer(MQIA_MONITORING_CHANNEL, "MONCHL", levels),
    string(MQCACH_MR_EXIT_USER_DATA, "MRDATA", MQ_EXIT_DATA_LENGTH),
    string(MQCACH_MR_EXIT_NAME, "MREXIT", MQ_EXIT_NAME_LENGTH),
    integer(MQIACH_MR_COUNT, "MRRTY"),
    integer(MQIACH_MR_INTERVAL, "MRTMR"),
    string(MQCACH_MSG_EXIT_USER_DATA, "MSGDATA", MQ_EXIT_DATA_LENGTH),
    string(MQCACH_MSG_EXIT_NAME, "MSGEXIT", MQ_EXIT_NAME_LENGTH),
    integer(MQIACH_NETWORK_PRIORITY, "NETPRTY"),
    integer(MQIACH_NPM_SPEED, "NPMSPEED", speeds),
    string(MQCACH_PASSWORD, "PASSWORD", MQ_PASSWORD_LENGTH),
    integer(MQIACH_PORT, "PORT"),
    integer(MQIA_PROPERTY_CONTROL, "PROPCTL", property_controls),
    integer(MQIACH_PUT_AUTHORITY, "PUTAUT", put_authorities),
    string(MQCA_Q_MGR_NAME, "QMNAME", MQ_Q_MGR_NAME_LENGTH),
    string(MQCACH_RCV_EXIT_USER_DATA, "RCVDATA", MQ_EXIT_DATA_LENGTH),
    string(MQCACH_RCV_EXIT_NAME, "RCVEXIT", MQ_EXIT_NAME_LENGTH),
    integer(MQIACH_RESET_REQUESTED, "RESETSEQ", resets),
    string(MQCACH_SEC_EXIT_USER_DATA, "SCYDATA", MQ_EXIT_DATA_LENGTH),
    string(MQCACH_SEC_EXIT_NAME, "SCYEXIT", MQ_EXIT_NAME_LENGTH),
    string(MQCACH_SEND_EXIT_USER_DATA, "SENDDATA", MQ_EXIT_DATA_LENGTH),
    string(MQCACH_SEND_EXIT_NAME, "SENDEXIT", MQ_EXIT_NAME_LENGTH),
    integer(MQIACH_SEQUENCE_NUMBER_WRAP, "SEQWRAP"),
    integer(MQIACH_SHARING_CONVERSATIONS, "SHARECNV"),
    integer(MQIACH_SHORT_RETRY, "SHORTRTY"),
    integer(MQIACH_SHORT_TIMER, "SHORTTMR"),
    integer(MQIACH_SSL_CLIENT_AUTH, "SSLCAUTH", client_certificates),
    string(MQCACH_SSL_CIPHER_SPEC, "SSLCIPH", MQ_SSL_CIPHER_SPEC_LENGTH),
    string(MQCACH_SSL_KEY_PASSPHRASE, "SSLKEYP"),
    string(MQCA_SSL_KEY_REPOSITORY, "SSLKEYR", MQ_SSL_KEY_REPOSITORY_LENGTH),
    string(MQCACH_SSL_PEER_NAME, "SSLPEER"),
    integer(MQIA_STATISTICS_CHANNEL, "STATCHL", levels),
    string(MQCACH_TEMPORARY_MODEL_Q, "TMPMODEL", MQ_Q_NAME_LENGTH),
    string(MQCACH_TEMPORARY_Q_PREFIX, "TMPQPRFX", MQ_TEMPORARY_Q_PREFIX_LENGTH),
    string(MQCACH_TP_NAME, "TPNAME", MQ_TP_NAME_LENGTH),
    string(MQCACH_TOPIC_ROOT, "TPROOT", MQ_TOPIC_NAME_LENGTH),
    integer(MQIACH_XMIT_PROTOCOL_TYPE, "TRPTYPE", transports),
    integer(MQIACH_USE_CLIENT_ID, "USECLTID", yes_no),
    integer(MQIA_USE_DEAD_LETTER_Q, "USEDLQ", dead_letter_uses),
    string(MQCACH_USER_ID, "USERID", MQ_USER_ID_LENGTH),
    string(MQCACH_XMIT_Q_NAME, "XMITQ", MQ_Q_NAME_LENGTH),
};

constexpr Selector channel_status_rows[] = {
    string(MQCACH_CHANNEL_NAME, "CHANNEL", MQ_CHANNEL_NAME_LENGTH),
    integer(MQIACH_CHANNEL_TYPE, "CHLTYPE", channel_types),
    integer(MQIACF_MONITORING, "MONITOR"),
    integer(MQIACH_BATCHES, "BATCHES"),
    integer(MQIACH_BUFFERS_RCVD, "BUFSRCVD"),
    integer(MQIACH_BUFFERS_SENT, "BUFSSENT"),
    integer(MQIACH_BYTES_RCVD, "BYTSRCVD"),
    integer(MQIACH_BYTES_SENT, "BYTSSENT"),
    string(MQCACH_CHANNEL_START_DATE, "CHSTADA", MQ_CHANNEL_DATE_LENGTH),
    string(MQCACH_CHANNEL_START_TIME, "CHSTATI", MQ_CHANNEL_TIME_LENGTH),
    string(MQCACH_CONNECTION_NAME, "CONNAME", MQ_CONN_NAME_LENGTH),
    integer(MQIACH_CURRENT_MSGS, "CURMSGS"),
    integer(MQIACH_CHANNEL_INSTANCE_TYPE, "CURRENT", current_instance),
    integer(MQIACH_CHANNEL_INSTANCE_TYPE, "SAVED", saved_instance),
    integer(MQIACH_CURRENT_SEQ_NUMBER, "CURSEQNO"),
    integer(MQIACH_INDOUBT_STATUS, "INDOUBT", yes_no),
    string(MQCACH_LAST_MSG_DATE, "LSTMSGDA", MQ_CHANNEL_DATE_LENGTH),
    string(MQCACH_LAST_MSG_TIME, "LSTMSGTI", MQ_CHANNEL_TIME_LENGTH),
    integer(MQIACH_LAST_SEQ_NUMBER, "LSTSEQNO"),
    integer(MQIACH_MCA_STATUS, "MCASTAT", agent_states),
    integer(MQIA_MONITORING_CHANNEL, "MONCHL", levels),
    integer(MQIACH_MSGS, "MSGS"),
    string(MQCA_REMOTE_Q_MGR_NAME, "RQMNAME", MQ_Q_MGR_NAME_LENGTH),
    integer(MQIACH_CHANNEL_STATUS, "STATUS", channel_states),
    integer(MQIACH_STOP_REQUESTED, "STOPREQ", yes_no),
    integer(MQIACH_CHANNEL_SUBSTATE, "SUBSTATE", channel_substates),
    string(MQCACH_XMIT_Q_NAME, "XMITQ", MQ_Q_NAME_LENGTH),
    integer(MQIACH_XMITQ_MSGS_AVAILABLE, "XQMSGSA"),
};

/// Of its definition, and then of its status.
constexpr Selector listener_rows[] = {
    string(MQCACH_LISTENER_NAME, "LISTENER", MQ_LISTENER_NAME_LENGTH),
    altered_date,
    altered_time,
    integer(MQIACH_BACKLOG, "BACKLOG"),
    integer(MQIACH_LISTENER_CONTROL, "CONTROL", listener_controls),
    string(MQCACH_LISTENER_DESC, "DESCR", MQ_LISTENER_DESC_LENGTH),
    string(MQCACH_IP_ADDRESS, "IPADDR", MQ_CONN_NAME_LENGTH),
    integer(MQIACH_PORT, "PORT"),
    integer(MQIACH_XMIT_PROTOCOL_TYPE, "TRPTYPE", transports),
    integer(MQIACF_PROCESS_ID, "PID"),
    string(MQCACH_LISTENER_START_DATE, "STARTDA", MQ_DATE_LENGTH),
    string(MQCACH_LISTENER_START_TIME, "STARTTI", MQ_TIME_LENGTH),
    integer(MQIACH_LISTENER_STATUS, "STATUS", service_states),
};

}  // namespace

constinit const Selectors channel = channel_rows;
constinit const Selectors channel_status = channel_status_rows;
constinit const Selectors listener = listener_rows;

}  // namespace qm::pcf::table

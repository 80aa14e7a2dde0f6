#include "libqm/pcf/table/rows.h"

namespace qm::pcf::table {
namespace {

constexpr Word switches[] = {{"DISABLED", MQMON_DISABLED}, {"ENABLED", MQMON_ENABLED}};
constexpr Word recordings[] = {
    {"DISABLED", MQRECORDING_DISABLED}, {"MSG", MQRECORDING_MSG}, {"QUEUE", MQRECORDING_Q}};
constexpr Word capabilities[] = {{"DISABLED", MQCAP_NOT_SUPPORTED}, {"ENABLED", MQCAP_SUPPORTED}};
constexpr Word authority_event_scopes[] = {
    {"FAILURES", MQAUSC_FAILURES}, {"ALLCONNS", MQAUSC_ALLCONNS}, {"ALLCHECKS", MQAUSC_ALLCHECKS}};
constexpr Word certificate_policies[] = {{"ANY", MQ_CERT_VAL_POLICY_ANY},
                                         {"RFC5280", MQ_CERT_VAL_POLICY_RFC5280},
                                         {"NONE", MQ_CERT_VAL_POLICY_NONE}};
constexpr Word cluster_transmit_queues[] = {{"SCTQ", MQCLXQ_SCTQ}, {"CHANNEL", MQCLXQ_CHANNEL}};
constexpr Word image_intervals[] = {{"OFF", MQMEDIMGINTVL_OFF}};
constexpr Word image_log_lengths[] = {{"OFF", MQMEDIMGLOGLN_OFF}};
constexpr Word image_schedules[] = {{"MANUAL", MQMEDIMGSCHED_MANUAL}, {"AUTO", MQMEDIMGSCHED_AUTO}};
constexpr Word address_versions[] = {{"IPV4", MQIPADDR_IPV4}, {"IPV6", MQIPADDR_IPV6}};
constexpr Word mark_intervals[] = {{"NOLIMIT", MQMMBI_UNLIMITED}};
constexpr Word property_lengths[] = {{"NOLIMIT", MQPROP_UNRESTRICTED_LENGTH}};
constexpr Word platforms[] = {{"UNIX", MQPL_UNIX}};
constexpr Word pubsub_modes[] = {
    {"DISABLED", MQPSM_DISABLED}, {"COMPAT", MQPSM_COMPAT}, {"ENABLED", MQPSM_ENABLED}};
constexpr Word undelivered[] = {{"NORMAL", MQUNDELIVERED_NORMAL},
                                {"SAFE", MQUNDELIVERED_SAFE},
                                {"DISCARD", MQUNDELIVERED_DISCARD},
                                {"KEEP", MQUNDELIVERED_KEEP}};
constexpr Word syncpoints[] = {{"YES", MQSYNCPOINT_YES}, {"IFPER", MQSYNCPOINT_IFPER}};
constexpr Word reverse_lookups[] = {{"ENABLED", MQRDNS_ENABLED}, {"DISABLED", MQRDNS_DISABLED}};
constexpr Word suite_b_strengths[] = {{"NONE", MQ_SUITE_B_NONE},
                                      {"128_BIT", MQ_SUITE_B_128_BIT},
                                      {"192_BIT", MQ_SUITE_B_192_BIT},
                                      {"", MQ_SUITE_B_NOT_AVAILABLE}};
constexpr Word manager_states[] = {{"RUNNING", MQQMSTA_RUNNING}};
constexpr Word file_systems[] = {{"SHARED", MQFS_SHARED}};
constexpr Word directory_states[] = {{"INACTIVE", MQLDAPC_INACTIVE}};
constexpr Word standbys[] = {{"NOPERMIT", MQSTDBY_NOT_PERMITTED}};
constexpr Word manager_controls[] = {{"QMGR", MQSVC_CONTROL_Q_MGR}, {"MANUAL", MQSVC_CONTROL_MANUAL}};

constexpr Selector manager_rows[] = {
    string(MQCA_Q_MGR_NAME, "QMNAME", MQ_Q_MGR_NAME_LENGTH),
    integer(MQIACF_Q_MGR_DQM, "CHINIT"),
    integer(MQIACF_Q_MGR_CLUSTER, "CLUSTER"),
    integer(MQIACF_Q_MGR_EVENT, "EVENT"),
    integer(MQIACF_Q_MGR_PUBSUB, "PUBSUB"),
    integer(MQIACF_Q_MGR_SYSTEM, "SYSTEM"),
    integer(MQIA_ACCOUNTING_CONN_OVERRIDE, "ACCTCONO", switches),
    integer(MQIA_ACCOUNTING_INTERVAL, "ACCTINT"),
    integer(MQIA_ACCOUNTING_MQI, "ACCTMQI", levels),
    integer(MQIA_ACCOUNTING_Q, "ACCTQ", levels),
    integer(MQIA_ACTIVITY_RECORDING, "ACTIVREC", recordings),
    integer(MQIA_ACTIVITY_CONN_OVERRIDE, "ACTVCONO", switches),
    integer(MQIA_ACTIVITY_TRACE, "ACTVTRC", levels),
    integer(MQIA_ADVANCED_CAPABILITY, "ADVCAP", capabilities),
    altered_date,
    altered_time,
    integer(MQIA_AMQP_CAPABILITY, "AMQPCAP", yes_no),
    integer(MQIA_AUTHOREV_SCOPE, "AUTHEVSC", authority_event_scopes),
    integer(MQIA_AUTHORITY_EVENT, "AUTHOREV", events),
    integer(MQIA_CODED_CHAR_SET_ID, "CCSID"),
    string(MQCA_CERT_LABEL, "CERTLABL", MQ_CERT_LABEL_LENGTH),
    integer(MQIA_CERT_VAL_POLICY, "CERTVPOL", certificate_policies),
    integer(MQIA_CHANNEL_AUTO_DEF, "CHAD", switches),
    integer(MQIA_CHANNEL_AUTO_DEF_EVENT, "CHADEV", events),
    string(MQCA_CHANNEL_AUTO_DEF_EXIT, "CHADEXIT", MQ_EXIT_NAME_LENGTH),
    integer(MQIA_CHLAUTH_RECORDS, "CHLAUTH", switches),
    integer(MQIA_CHANNEL_EVENT, "CHLEV", events),
    string(MQCA_CLUSTER_WORKLOAD_DATA, "CLWLDATA", MQ_EXIT_DATA_LENGTH),
    string(MQCA_CLUSTER_WORKLOAD_EXIT, "CLWLEXIT", MQ_EXIT_NAME_LENGTH),
    integer(MQIA_CLUSTER_WORKLOAD_LENGTH, "CLWLLEN"),
    integer(MQIA_CLWL_MRU_CHANNELS, "CLWLMRUC"),
    integer(MQIA_CLWL_USEQ, "CLWLUSEQ", local_uses),
    integer(MQIA_COMMAND_EVENT, "CMDEV", events),
    integer(MQIA_COMMAND_LEVEL, "CMDLEVEL"),
    string(MQCA_COMMAND_INPUT_Q_NAME, "COMMANDQ", MQ_Q_NAME_LENGTH),
    integer(MQIA_CONFIGURATION_EVENT, "CONFIGEV", events),
    string(MQCA_CONN_AUTH, "CONNAUTH", MQ_AUTH_INFO_NAME_LENGTH),
    created_date,
    created_time,
    custom,
    string(MQCA_DEAD_LETTER_Q_NAME, "DEADQ", MQ_Q_NAME_LENGTH),
    integer(MQIA_DEF_CLUSTER_XMIT_Q_TYPE, "DEFCLXQ", cluster_transmit_queues),
    string(MQCA_DEF_XMIT_Q_NAME, "DEFXMITQ", MQ_Q_NAME_LENGTH),
    string(MQCA_Q_MGR_DESC, "DESCR", MQ_Q_MGR_DESC_LENGTH),
    integer(MQIA_DIST_LISTS, "DISTL", yes_no),
    integer(MQIA_MEDIA_IMAGE_INTERVAL, "IMGINTVL", image_intervals),
    integer(MQIA_MEDIA_IMAGE_LOG_LENGTH, "IMGLOGLN", image_log_lengths),
    integer(MQIA_MEDIA_IMAGE_RECOVER_OBJ, "IMGRCOVO", image_recoveries),
    integer(MQIA_MEDIA_IMAGE_RECOVER_Q, "IMGRCOVQ", image_recoveries),
    integer(MQIA_MEDIA_IMAGE_SCHEDULING, "IMGSCHED", image_schedules),
    integer(MQIA_INHIBIT_EVENT, "INHIBTEV", events),
    string(MQCA_INITIAL_KEY, "INITKEY", MQ_INITIAL_KEY_LENGTH),
    integer(MQIA_IP_ADDRESS_VERSION, "IPADDRV", address_versions),
    string(MQCA_SSL_KEY_REPO_PASSWORD, "KEYRPWD"),
    integer(MQIA_LOCAL_EVENT, "LOCALEV", events),
    integer(MQIA_LOGGER_EVENT, "LOGGEREV", events),
    integer(MQIA_MSG_MARK_BROWSE_INTERVAL, "MARKINT", mark_intervals),
    integer(MQIA_MAX_HANDLES, "MAXHANDS"),
    integer(MQIA_MAX_MSG_LENGTH, "MAXMSGL"),
    integer(MQIA_MAX_PROPERTIES_LENGTH, "MAXPROPL", property_lengths),
    integer(MQIA_MAX_PRIORITY, "MAXPRTY"),
    integer(MQIA_MAX_UNCOMMITTED_MSGS, "MAXUMSGS"),
    integer(MQIA_MONITORING_AUTO_CLUSSDR, "MONACLS", levels),
    integer(MQIA_MONITORING_CHANNEL, "MONCHL", levels),
    integer(MQIA_MONITORING_Q, "MONQ", levels),
    otel_propagation,
    otel_trace,
    string(MQCA_PARENT, "PARENT", MQ_Q_MGR_NAME_LENGTH),
    integer(MQIA_PERFORMANCE_EVENT, "PERFMEV", events),
    integer(MQIA_PLATFORM, "PLATFORM", platforms),
    integer(MQIA_PUBSUB_CLUSTER, "PSCLUS", switches),
    integer(MQIA_PUBSUB_MODE, "PSMODE", pubsub_modes),
    integer(MQIA_PUBSUB_NP_MSG, "PSNPMSG", undelivered),
    integer(MQIA_PUBSUB_NP_RESP, "PSNPRES", undelivered),
    integer(MQIA_PUBSUB_MAXMSG_RETRY_COUNT, "PSRTYCNT"),
    integer(MQIA_PUBSUB_SYNC_PT, "PSSYNCPT", syncpoints),
    string(MQCA_Q_MGR_IDENTIFIER, "QMID", MQ_Q_MGR_IDENTIFIER_LENGTH),
    integer(MQIA_REMOTE_EVENT, "REMOTEEV", events),
    string(MQCA_REPOSITORY_NAME, "REPOS", MQ_CLUSTER_NAME_LENGTH),
    string(MQCA_REPOSITORY_NAMELIST, "REPOSNL", MQ_NAMELIST_NAME_LENGTH),
    integer(MQIA_REVERSE_DNS_LOOKUP, "REVDNS", reverse_lookups),
    integer(MQIA_TRACE_ROUTE_RECORDING, "ROUTEREC", recordings),
    integer(MQIA_CHINIT_CONTROL, "SCHINIT", manager_controls),
    integer(MQIA_CMD_SERVER_CONTROL, "SCMDSERV", manager_controls),
    integer(MQIA_PROT_POLICY_CAPABILITY, "SPLCAP", capabilities),
    string(MQCA_SSL_CRL_NAMELIST, "SSLCRLNL", MQ_NAMELIST_NAME_LENGTH),
    string(MQCA_SSL_CRYPTO_HARDWARE, "SSLCRYP", MQ_SSL_CRYPTO_HARDWARE_LENGTH),
    integer(MQIA_SSL_EVENT, "SSLEV", events),
    integer(MQIA_SSL_FIPS_REQUIRED, "SSLFIPS", yes_no),
    string(MQCA_SSL_KEY_REPOSITORY, "SSLKEYR", MQ_SSL_KEY_REPOSITORY_LENGTH),
    integer(MQIA_SSL_RESET_COUNT, "SSLRKEYC"),
    integer(MQIA_STATISTICS_AUTO_CLUSSDR, "STATACLS", levels),
    integer(MQIA_STATISTICS_CHANNEL, "STATCHL", levels),
    integer(MQIA_STATISTICS_INTERVAL, "STATINT"),
    integer(MQIA_STATISTICS_MQI, "STATMQI", levels),
    integer(MQIA_STATISTICS_Q, "STATQ", levels),
    integer(MQIA_START_STOP_EVENT, "STRSTPEV", events),
    integers(MQIA_SUITE_B_STRENGTH, "SUITEB", suite_b_strengths),
    flag(MQIA_SYNCPOINT, "SYNCPT"),
    integer(MQIA_TREE_LIFE_TIME, "TREELIFE"),
    integer(MQIA_TRIGGER_INTERVAL, "TRIGINT"),
    string(MQCA_VERSION, "VERSION", MQ_VERSION_LENGTH),
    integer(MQIA_XR_CAPABILITY, "XRCAP", yes_no),
};

constexpr Selector manager_status_rows[] = {
    string(MQCA_Q_MGR_NAME, "QMNAME", MQ_Q_MGR_NAME_LENGTH),
    integer(MQIACF_Q_MGR_STATUS, "STATUS", manager_states),
    integer(MQIACF_Q_MGR_STATUS_LOG, "LOG"),
    integer(MQIACF_CHINIT_STATUS, "CHINIT", service_states),
    integer(MQIACF_CMD_SERVER_STATUS, "CMDSERV", service_states),
    integer(MQIACF_CONNECTION_COUNT, "CONNS"),
    string(MQCACF_CURRENT_LOG_EXTENT_NAME, "CURRLOG", MQ_LOG_EXTENT_NAME_LENGTH),
    integer(MQIACF_DATA_FS_SIZE, "DATFSSZ", file_systems),
    integer(MQIACF_DATA_FS_IN_USE, "DATFSUSE", file_systems),
    string(MQCACF_Q_MGR_DATA_PATH, "DATPATH"),
    string(MQCACF_HOST_NAME, "HOSTNAME"),
    string(MQCA_INSTALLATION_DESC, "INSTDESC", MQ_INSTALLATION_DESC_LENGTH),
    string(MQCA_INSTALLATION_NAME, "INSTNAME", MQ_INSTALLATION_NAME_LENGTH),
    string(MQCA_INSTALLATION_PATH, "INSTPATH", MQ_INSTALLATION_PATH_LENGTH),
    integer(MQIACF_LDAP_CONNECTION_STATUS, "LDAPCONN", directory_states),
    string(MQCACF_LOG_PATH, "LOGPATH"),
    string(MQCACF_MEDIA_LOG_EXTENT_NAME, "MEDIALOG", MQ_LOG_EXTENT_NAME_LENGTH),
    integer(MQIACF_Q_MGR_FS_SIZE, "QMFSSZ"),
    integer(MQIACF_Q_MGR_FS_IN_USE, "QMFSUSE"),
    string(MQCACF_RESTART_LOG_EXTENT_NAME, "RECLOG", MQ_LOG_EXTENT_NAME_LENGTH),
    integer(MQIACF_PERMIT_STANDBY, "STANDBY", standbys),
    string(MQCACF_Q_MGR_START_DATE, "STARTDA", MQ_DATE_LENGTH),
    string(MQCACF_Q_MGR_START_TIME, "STARTTI", MQ_TIME_LENGTH),
};

}  // namespace

constinit const Selectors manager = manager_rows;
constinit const Selectors manager_status = manager_status_rows;

}  // namespace qm::pcf::table

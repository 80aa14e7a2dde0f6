#include "libqm/pcf/table/rows.h"

namespace qm::pcf::table {
namespace {

constexpr Word queue_types[] = {{"QLOCAL", MQQT_LOCAL},   {"QMODEL", MQQT_MODEL},     {"QALIAS", MQQT_ALIAS},
                                {"QREMOTE", MQQT_REMOTE}, {"QCLUSTER", MQQT_CLUSTER}, {"ALL", MQQT_ALL}};
constexpr Word cluster_queue_types[] = {{"QLOCAL", MQCQT_LOCAL_Q},
                                        {"QALIAS", MQCQT_ALIAS_Q},
                                        {"QREMOTE", MQCQT_REMOTE_Q},
                                        {"QMGR", MQCQT_Q_MGR_ALIAS}};
constexpr Word bindings[] = {
    {"OPEN", MQBND_BIND_ON_OPEN}, {"NOTFIXED", MQBND_BIND_NOT_FIXED}, {"GROUP", MQBND_BIND_ON_GROUP}};
constexpr Word read_aheads[] = {{"NO", MQREADA_NO}, {"YES", MQREADA_YES}, {"DISABLED", MQREADA_DISABLED}};
constexpr Word input_options[] = {{"SHARED", MQOO_INPUT_SHARED}, {"EXCL", MQOO_INPUT_EXCLUSIVE}};
constexpr Word definition_types[] = {{"PREDEFINED", MQQDT_PREDEFINED},
                                     {"PERMDYN", MQQDT_PERMANENT_DYNAMIC},
                                     {"TEMPDYN", MQQDT_TEMPORARY_DYNAMIC},
                                     {"SHAREDYN", MQQDT_SHARED_DYNAMIC}};
constexpr Word gets[] = {{"ENABLED", MQQA_GET_ALLOWED}, {"DISABLED", MQQA_GET_INHIBITED}};
constexpr Word puts[] = {{"ENABLED", MQQA_PUT_ALLOWED}, {"DISABLED", MQQA_PUT_INHIBITED}};
constexpr Word file_sizes[] = {{"DEFAULT", MQQFS_DEFAULT}};
constexpr Word sequences[] = {{"PRIORITY", MQMDS_PRIORITY}, {"FIFO", MQMDS_FIFO}};
constexpr Word message_classes[] = {{"NORMAL", MQNPM_CLASS_NORMAL}, {"HIGH", MQNPM_CLASS_HIGH}};
constexpr Word service_events[] = {{"NONE", MQQSIE_NONE}, {"HIGH", MQQSIE_HIGH}, {"OK", MQQSIE_OK}};
constexpr Word queue_scopes[] = {{"QMGR", MQSCO_Q_MGR}, {"CELL", MQSCO_CELL}};
constexpr Word stream_qualities[] = {{"BESTEF", MQST_BEST_EFFORT}, {"MUSTDUP", MQST_MUST_DUP}};
constexpr Word target_types[] = {{"QUEUE", MQOT_Q}, {"TOPIC", MQOT_TOPIC}};
constexpr Word trigger_types[] = {
    {"NONE", MQTT_NONE}, {"FIRST", MQTT_FIRST}, {"EVERY", MQTT_EVERY}, {"DEPTH", MQTT_DEPTH}};
constexpr Word usages[] = {{"NORMAL", MQUS_NORMAL}, {"XMITQ", MQUS_TRANSMISSION}};
constexpr Word queue_status_types[] = {{"QUEUE", MQIACF_Q_STATUS}, {"HANDLE", MQIACF_Q_HANDLE}};
constexpr Word open_types[] = {{"ALL", MQQSOT_ALL}, {"INPUT", MQQSOT_INPUT}, {"OUTPUT", MQQSOT_OUTPUT}};
constexpr Word input_types[] = {{"NO", MQQSO_NO}, {"SHARED", MQQSO_SHARED}, {"EXCL", MQQSO_EXCLUSIVE}};
constexpr Word consumer_states[] = {{"NONE", MQAS_NONE}};
constexpr Word unit_types[] = {{"QMGR", MQUOWT_Q_MGR}};
constexpr Word connection_parts[] = {
    {"CONN", MQIACF_CONN_INFO_CONN}, {"HANDLE", MQIACF_CONN_INFO_HANDLE}, {"*", MQIACF_CONN_INFO_ALL}};
constexpr Word open_options[] = {{"MQOO_INPUT_SHARED", MQOO_INPUT_SHARED},
                                 {"MQOO_OUTPUT", MQOO_OUTPUT},
                                 {"MQOO_BROWSE", MQOO_BROWSE},
                                 {"MQOO_INPUT_EXCLUSIVE", MQOO_INPUT_EXCLUSIVE},
                                 {"MQOO_INQUIRE", MQOO_INQUIRE},
                                 {"MQOO_SET", MQOO_SET}};

constexpr Selector queue_rows[] = {
    string(MQCA_Q_NAME, "QUEUE", MQ_Q_NAME_LENGTH),
    integer(MQIA_Q_TYPE, "TYPE", queue_types),
    integer(MQIA_ACCOUNTING_Q, "ACCTQ", levels),
    altered_date,
    altered_time,
    string(MQCA_BACKOUT_REQ_Q_NAME, "BOQNAME", MQ_Q_NAME_LENGTH),
    integer(MQIA_BACKOUT_THRESHOLD, "BOTHRESH"),
    integer(MQIA_CAP_EXPIRY, "CAPEXPRY", expiry_caps),
    string(MQCA_CLUS_CHL_NAME, "CLCHNAME", MQ_CHANNEL_NAME_LENGTH),
    string(MQCA_CLUSTER_DATE, "CLUSDATE", MQ_DATE_LENGTH),
    string(MQCA_CLUSTER_Q_MGR_NAME, "CLUSQMGR", MQ_Q_MGR_NAME_LENGTH),
    integer(MQIA_CLUSTER_Q_TYPE, "CLUSQT", cluster_queue_types),
    string(MQCA_CLUSTER_TIME, "CLUSTIME", MQ_TIME_LENGTH),
    cluster,
    cluster_list,
    integer(MQIA_CLWL_Q_PRIORITY, "CLWLPRTY"),
    integer(MQIA_CLWL_Q_RANK, "CLWLRANK"),
    integer(MQIA_CLWL_USEQ, "CLWLUSEQ", local_uses),
    created_date,
    created_time,
    integer(MQIA_CURRENT_Q_DEPTH, "CURDEPTH"),
    custom,
    integer(MQIA_DEF_BIND, "DEFBIND", bindings),
    integer(MQIA_DEF_PUT_RESPONSE_TYPE, "DEFPRESP", put_responses),
    integer(MQIA_DEF_PRIORITY, "DEFPRTY"),
    integer(MQIA_DEF_PERSISTENCE, "DEFPSIST", persistences),
    integer(MQIA_DEF_READ_AHEAD, "DEFREADA", read_aheads),
    integer(MQIA_DEF_INPUT_OPEN_OPTION, "DEFSOPT", input_options),
    integer(MQIA_DEFINITION_TYPE, "DEFTYPE", definition_types),
    string(MQCA_Q_DESC, "DESCR", MQ_Q_DESC_LENGTH),
    integer(MQIA_DIST_LISTS, "DISTL", yes_no),
    integer(MQIA_INHIBIT_GET, "GET", gets),
    flag(MQIA_HARDEN_GET_BACKOUT, "HARDENBO"),
    integer(MQIA_MEDIA_IMAGE_RECOVER_Q, "IMGRCOVQ", image_recoveries),
    string(MQCA_INITIATION_Q_NAME, "INITQ", MQ_Q_NAME_LENGTH),
    integer(MQIA_OPEN_INPUT_COUNT, "IPPROCS"),
    integer(MQIA_MAX_Q_DEPTH, "MAXDEPTH"),
    integer(MQIA_MAX_Q_FILE_SIZE, "MAXFSIZE", file_sizes),
    integer(MQIA_MAX_MSG_LENGTH, "MAXMSGL"),
    integer(MQIA_MONITORING_Q, "MONQ", levels),
    integer(MQIA_MSG_DELIVERY_SEQUENCE, "MSGDLVSQ", sequences),
    integer(MQIA_NPM_CLASS, "NPMCLASS", message_classes),
    integer(MQIA_OPEN_OUTPUT_COUNT, "OPPROCS"),
    otel_propagation,
    otel_trace,
    string(MQCA_PROCESS_NAME, "PROCESS", MQ_PROCESS_NAME_LENGTH),
    integer(MQIA_PROPERTY_CONTROL, "PROPCTL", property_controls),
    integer(MQIA_INHIBIT_PUT, "PUT", puts),
    integer(MQIA_Q_DEPTH_HIGH_LIMIT, "QDEPTHHI"),
    integer(MQIA_Q_DEPTH_LOW_LIMIT, "QDEPTHLO"),
    integer(MQIA_Q_DEPTH_HIGH_EVENT, "QDPHIEV", events),
    integer(MQIA_Q_DEPTH_LOW_EVENT, "QDPLOEV", events),
    integer(MQIA_Q_DEPTH_MAX_EVENT, "QDPMAXEV", events),
    string(MQCA_Q_MGR_IDENTIFIER, "QMID", MQ_Q_MGR_IDENTIFIER_LENGTH),
    integer(MQIA_Q_SERVICE_INTERVAL_EVENT, "QSVCIEV", service_events),
    integer(MQIA_Q_SERVICE_INTERVAL, "QSVCINT"),
    integer(MQIA_RETENTION_INTERVAL, "RETINTVL"),
    string(MQCA_REMOTE_Q_NAME, "RNAME", MQ_Q_NAME_LENGTH),
    string(MQCA_REMOTE_Q_MGR_NAME, "RQMNAME", MQ_Q_MGR_NAME_LENGTH),
    integer(MQIA_SCOPE, "SCOPE", queue_scopes),
    flag(MQIA_SHAREABILITY, "SHARE"),
    integer(MQIA_STATISTICS_Q, "STATQ", levels),
    string(MQCA_STREAM_QUEUE_NAME, "STREAMQ", MQ_Q_NAME_LENGTH),
    integer(MQIA_STREAM_QUEUE_QOS, "STRMQOS", stream_qualities),
    string(MQCA_BASE_OBJECT_NAME, "TARGET", MQ_OBJECT_NAME_LENGTH),
    integer(MQIA_BASE_TYPE, "TARGTYPE", target_types),
    string(MQCA_TRIGGER_DATA, "TRIGDATA", MQ_TRIGGER_DATA_LENGTH),
    integer(MQIA_TRIGGER_DEPTH, "TRIGDPTH"),
    flag(MQIA_TRIGGER_CONTROL, "TRIGGER"),
    integer(MQIA_TRIGGER_MSG_PRIORITY, "TRIGMPRI"),
    integer(MQIA_TRIGGER_TYPE, "TRIGTYPE", trigger_types),
    integer(MQIA_USAGE, "USAGE", usages),
    string(MQCA_XMIT_Q_NAME, "XMITQ", MQ_Q_NAME_LENGTH),
};

constexpr Selector queue_status_rows[] = {
    string(MQCA_Q_NAME, "QUEUE", MQ_Q_NAME_LENGTH),
    integer(MQIACF_Q_STATUS_TYPE, "TYPE", queue_status_types),
    integer(MQIACF_STATUS_TYPE, "TYPE", queue_status_types),
    integer(MQIACF_OPEN_TYPE, "OPENTYPE", open_types),
    integer(MQIACF_MONITORING, "MONITOR"),
    integer(MQIA_CURRENT_Q_DEPTH, "CURDEPTH"),
    integer(MQIA_OPEN_INPUT_COUNT, "IPPROCS"),
    string(MQCACF_LAST_GET_DATE, "LGETDATE", MQ_DATE_LENGTH),
    string(MQCACF_LAST_GET_TIME, "LGETTIME", MQ_TIME_LENGTH),
    string(MQCACF_LAST_PUT_DATE, "LPUTDATE", MQ_DATE_LENGTH),
    string(MQCACF_LAST_PUT_TIME, "LPUTTIME", MQ_TIME_LENGTH),
    string(MQCACF_MEDIA_LOG_EXTENT_NAME, "MEDIALOG", MQ_LOG_EXTENT_NAME_LENGTH),
    integer(MQIA_MONITORING_Q, "MONQ", levels),
    integer(MQIACF_OLDEST_MSG_AGE, "MSGAGE", unmeasured),
    integer(MQIA_OPEN_OUTPUT_COUNT, "OPPROCS"),
    integers(MQIACF_Q_TIME_INDICATOR, "QTIME", unmeasured),
    integer(MQIACF_UNCOMMITTED_MSGS, "UNCOM", yes_no),
    string(MQCACF_APPL_DESC, "APPLDESC", MQ_APPL_DESC_LENGTH),
    string(MQCACF_APPL_TAG, "APPLTAG", MQ_APPL_TAG_LENGTH),
    integer(MQIA_APPL_TYPE, "APPLTYPE", application_types),
    integer(MQIACF_ASYNC_STATE, "ASTATE", consumer_states),
    integer(MQIACF_OPEN_BROWSE, "BROWSE", yes_no),
    string(MQCACH_CHANNEL_NAME, "CHANNEL", MQ_CHANNEL_NAME_LENGTH),
    string(MQCACH_CONNECTION_NAME, "CONNAME", MQ_CONN_NAME_LENGTH),
    integer(MQIACF_OPEN_INPUT_TYPE, "INPUT", input_types),
    integer(MQIACF_OPEN_INQUIRE, "INQUIRE", yes_no),
    integer(MQIACF_OPEN_OUTPUT, "OUTPUT", yes_no),
    integer(MQIACF_PROCESS_ID, "PID"),
    integer(MQIACF_OPEN_SET, "SET", yes_no),
    integer(MQIACF_UOW_TYPE, "URTYPE", unit_types),
    string(MQCACF_USER_IDENTIFIER, "USERID", MQ_MAX_USER_ID_LENGTH),
};

/// Beyond those of a queue's handles.
constexpr Selector connection_rows[] = {
    bytes(MQBACF_CONNECTION_ID, "CONN"),
    integer(MQIACF_CONN_INFO_TYPE, "TYPE", connection_parts),
    string(MQCACF_OBJECT_NAME, "OBJNAME", MQ_OBJECT_NAME_LENGTH),
    integer(MQIACF_OBJECT_TYPE, "OBJTYPE", target_types),
    {MQIACF_OPEN_OPTIONS, "OPENOPTS", 0, open_options, Selector::Form::bits},
};

}  // namespace

constinit const Selectors queue = queue_rows;
constinit const Selectors queue_status = queue_status_rows;
constinit const Selectors connection = connection_rows;

}  // namespace qm::pcf::table

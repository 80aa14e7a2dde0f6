#include "libqm/pcf/table/rows.h"

namespace qm::pcf::table {
namespace {

constexpr Word topic_types[] = {{"LOCAL", MQTOPT_LOCAL}, {"CLUSTER", MQTOPT_CLUSTER}, {"ALL", MQTOPT_ALL}};
constexpr Word cluster_routes[] = {
    {"DIRECT", MQCLROUTE_DIRECT}, {"TOPICHOST", MQCLROUTE_TOPIC_HOST}, {"NONE", MQCLROUTE_NONE}};
constexpr Word durable_uses[] = {
    {"ASPARENT", MQSUB_DURABLE_AS_PARENT}, {"YES", MQSUB_DURABLE_ALLOWED}, {"NO", MQSUB_DURABLE_INHIBITED}};
constexpr Word publishing[] = {
    {"ASPARENT", MQTA_PUB_AS_PARENT}, {"ENABLED", MQTA_PUB_ALLOWED}, {"DISABLED", MQTA_PUB_INHIBITED}};
constexpr Word subscribing[] = {
    {"ASPARENT", MQTA_SUB_AS_PARENT}, {"ENABLED", MQTA_SUB_ALLOWED}, {"DISABLED", MQTA_SUB_INHIBITED}};
constexpr Word topic_priorities[] = {{"ASPARENT", MQPRI_PRIORITY_AS_PARENT}};
constexpr Word deliveries[] = {{"ASPARENT", MQDLV_AS_PARENT},
                               {"ALL", MQDLV_ALL},
                               {"ALLDUR", MQDLV_ALL_DUR},
                               {"ALLAVAIL", MQDLV_ALL_AVAIL}};
constexpr Word topic_scopes[] = {
    {"ASPARENT", MQSCOPE_AS_PARENT}, {"QMGR", MQSCOPE_QMGR}, {"ALL", MQSCOPE_ALL}};
constexpr Word proxies[] = {{"FIRSTUSE", MQTA_PROXY_SUB_FIRSTUSE}, {"FORCE", MQTA_PROXY_SUB_FORCE}};
constexpr Word wildcard_operations[] = {{"PASSTHRU", MQTA_PASSTHRU}, {"BLOCK", MQTA_BLOCK}};
constexpr Word multicasts[] = {{"ASPARENT", MQMC_AS_PARENT},
                               {"ENABLED", MQMC_ENABLED},
                               {"DISABLED", MQMC_DISABLED},
                               {"ONLY", MQMC_ONLY}};
constexpr Word topic_status_types[] = {
    {"TOPIC", MQIACF_TOPIC_STATUS}, {"SUB", MQIACF_TOPIC_SUB}, {"PUB", MQIACF_TOPIC_PUB}};
constexpr Word display_types[] = {{"RESOLVED", MQDOPT_RESOLVED}, {"DEFINED", MQDOPT_DEFINED}};
constexpr Word selector_types[] = {
    {"NONE", MQSELTYPE_NONE}, {"STANDARD", MQSELTYPE_STANDARD}, {"EXTENDED", MQSELTYPE_EXTENDED}};
constexpr Word destination_classes[] = {{"MANAGED", MQDC_MANAGED}, {"PROVIDED", MQDC_PROVIDED}};
constexpr Word durabilities[] = {
    {"YES", MQSUB_DURABLE_YES}, {"NO", MQSUB_DURABLE_NO}, {"ALL", MQSUB_DURABLE_ALL}};
constexpr Word expiries[] = {{"UNLIMITED", MQEI_UNLIMITED}};
constexpr Word property_forms[] = {{"NONE", MQPSPROP_NONE},
                                   {"COMPAT", MQPSPROP_COMPAT},
                                   {"RFH2", MQPSPROP_RFH2},
                                   {"MSGPROP", MQPSPROP_MSGPROP}};
constexpr Word publication_priorities[] = {{"ASPUB", MQPRI_PRIORITY_AS_PUBLISHED},
                                           {"ASQDEF", MQPRI_PRIORITY_AS_Q_DEF}};
constexpr Word requests[] = {{"YES", MQRU_PUBLISH_ON_REQUEST}, {"NO", MQRU_PUBLISH_ALL}};
constexpr Word subscription_scopes[] = {{"QMGR", MQTSCOPE_QMGR}, {"ALL", MQTSCOPE_ALL}};
constexpr Word subscription_types[] = {{"API", MQSUBTYPE_API},
                                       {"ADMIN", MQSUBTYPE_ADMIN},
                                       {"PROXY", MQSUBTYPE_PROXY},
                                       {"ALL", MQSUBTYPE_ALL},
                                       {"USER", MQSUBTYPE_USER}};
constexpr Word user_choices[] = {{"FIXED", MQVU_FIXED_USER}, {"ANY", MQVU_ANY_USER}};
constexpr Word wildcard_schemas[] = {{"CHAR", MQWS_CHAR}, {"TOPIC", MQWS_TOPIC}};

constexpr Selector topic_rows[] = {
    string(MQCA_TOPIC_NAME, "TOPIC", MQ_TOPIC_NAME_LENGTH),
    integer(MQIA_TOPIC_TYPE, "TYPE", topic_types),
    altered_date,
    altered_time,
    custom,
    string(MQCA_TOPIC_DESC, "DESCR", MQ_TOPIC_DESC_LENGTH),
    otel_propagation,
    otel_trace,
    integer(MQIA_PROXY_SUB, "PROXYSUB", proxies),
    string(MQCA_TOPIC_STRING, "TOPICSTR"),
    integer(MQIA_WILDCARD_OPERATION, "WILDCARD", wildcard_operations),
    integer(MQIA_CAP_EXPIRY, "CAPEXPRY", expiry_caps),
    integer(MQIA_CLUSTER_PUB_ROUTE, "CLROUTE", cluster_routes),
    cluster,
    string(MQCA_COMM_INFO_NAME, "COMMINFO", MQ_COMM_INFO_NAME_LENGTH),
    integer(MQIA_DEF_PUT_RESPONSE_TYPE, "DEFPRESP", put_responses),
    integer(MQIA_DEF_PRIORITY, "DEFPRTY", topic_priorities),
    integer(MQIA_TOPIC_DEF_PERSISTENCE, "DEFPSIST", persistences),
    integer(MQIA_DURABLE_SUB, "DURSUB", durable_uses),
    integer(MQIA_MULTICAST, "MCAST", multicasts),
    string(MQCA_MODEL_DURABLE_Q, "MDURMDL", MQ_Q_NAME_LENGTH),
    string(MQCA_MODEL_NON_DURABLE_Q, "MNDURMDL", MQ_Q_NAME_LENGTH),
    integer(MQIA_NPM_DELIVERY, "NPMSGDLV", deliveries),
    integer(MQIA_PM_DELIVERY, "PMSGDLV", deliveries),
    integer(MQIA_INHIBIT_PUB, "PUB", publishing),
    integer(MQIA_PUB_SCOPE, "PUBSCOPE", topic_scopes),
    integer(MQIA_INHIBIT_SUB, "SUB", subscribing),
    integer(MQIA_SUB_SCOPE, "SUBSCOPE", topic_scopes),
    integer(MQIA_USE_DEAD_LETTER_Q, "USEDLQ", dead_letter_uses),
};

/// Beyond those of the definition.
constexpr Selector topic_status_rows[] = {
    string(MQCA_TOPIC_STRING, "TOPICSTR"),
    integer(MQIACF_TOPIC_STATUS_TYPE, "TYPE", topic_status_types),
    integer(MQIACF_STATUS_TYPE, "TYPE", topic_status_types),
    string(MQCA_ADMIN_TOPIC_NAME, "ADMIN", MQ_TOPIC_NAME_LENGTH),
    integer(MQIA_PUB_COUNT, "PUBCOUNT"),
    integer(MQIACF_RETAINED_PUBLICATION, "RETAINED", yes_no),
    integer(MQIA_SUB_COUNT, "SUBCOUNT"),
};

constexpr Selector subscription_rows[] = {
    string(MQCACF_SUB_NAME, "SUB"),
    bytes(MQBACF_SUB_ID, "SUBID"),
    altered_date,
    altered_time,
    created_date,
    created_time,
    string(MQCACF_DESTINATION, "DEST", MQ_Q_NAME_LENGTH),
    integer(MQIACF_DESTINATION_CLASS, "DESTCLAS", destination_classes),
    bytes(MQBACF_DESTINATION_CORREL_ID, "DESTCORL"),
    string(MQCACF_DESTINATION_Q_MGR, "DESTQMGR", MQ_Q_MGR_NAME_LENGTH),
    integer(MQIA_DISPLAY_TYPE, "DISTYPE", display_types),
    integer(MQIACF_DURABLE_SUBSCRIPTION, "DURABLE", durabilities),
    integer(MQIACF_EXPIRY, "EXPIRY", expiries),
    integer(MQIACF_PUBSUB_PROPERTIES, "PSPROP", property_forms),
    bytes(MQBACF_ACCOUNTING_TOKEN, "PUBACCT"),
    string(MQCACF_APPL_IDENTITY_DATA, "PUBAPPID", MQ_APPL_IDENTITY_DATA_LENGTH),
    integer(MQIACF_PUB_PRIORITY, "PUBPRTY", publication_priorities),
    integer(MQIACF_REQUEST_ONLY, "REQONLY", requests),
    string(MQCACF_SUB_SELECTOR, "SELECTOR"),
    integer(MQIACF_SELECTOR_TYPE, "SELTYPE", selector_types),
    integer(MQIACF_SUB_LEVEL, "SUBLEVEL"),
    integer(MQIACF_SUBSCRIPTION_SCOPE, "SUBSCOPE", subscription_scopes),
    integer(MQIACF_SUB_TYPE, "SUBTYPE", subscription_types),
    string(MQCACF_SUB_USER_ID, "SUBUSER", MQ_USER_ID_LENGTH),
    integer(MQIACF_SUB_SUMMARY, "SUMMARY"),
    string(MQCA_TOPIC_NAME, "TOPICOBJ", MQ_TOPIC_NAME_LENGTH),
    string(MQCA_TOPIC_STRING, "TOPICSTR"),
    string(MQCACF_SUB_USER_DATA, "USERDATA"),
    integer(MQIACF_VARIABLE_USER_ID, "VARUSER", user_choices),
    integer(MQIACF_WILDCARD_SCHEMA, "WSCHEMA", wildcard_schemas),
};

/// Beyond those of the definition.
constexpr Selector subscription_status_rows[] = {
    bytes(MQBACF_CONNECTION_ID, "ACTCONN"),
    string(MQCACF_LAST_MSG_DATE, "LMSGDATE", MQ_DATE_LENGTH),
    string(MQCACF_LAST_MSG_TIME, "LMSGTIME", MQ_TIME_LENGTH),
    integers(MQIACF_MCAST_REL_INDICATOR, "MCASTREL", unmeasured),
    integer(MQIACF_MESSAGE_COUNT, "NUMMSGS"),
    string(MQCA_RESUME_DATE, "RESMDATE", MQ_DATE_LENGTH),
    string(MQCA_RESUME_TIME, "RESMTIME", MQ_TIME_LENGTH),
};

}  // namespace

constinit const Selectors topic = topic_rows;
constinit const Selectors topic_status = topic_status_rows;
constinit const Selectors subscription = subscription_rows;
constinit const Selectors subscription_status = subscription_status_rows;

}  // namespace qm::pcf::table

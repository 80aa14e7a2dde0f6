#include "libqm/pcf/table/rows.h"

namespace qm::pcf::table {
namespace {

constexpr Selector namelist_rows[] = {
    string(MQCA_NAMELIST_NAME, "NAMELIST", MQ_NAMELIST_NAME_LENGTH),
    altered_date,
    altered_time,
    string(MQCA_NAMELIST_DESC, "DESCR", MQ_NAMELIST_DESC_LENGTH),
    integer(MQIA_NAME_COUNT, "NAMCOUNT"),
    strings(MQCA_NAMES, "NAMES", MQ_OBJECT_NAME_LENGTH),
};

constexpr Selector process_rows[] = {
    string(MQCA_PROCESS_NAME, "PROCESS", MQ_PROCESS_NAME_LENGTH),
    altered_date,
    altered_time,
    string(MQCA_APPL_ID, "APPLICID", MQ_PROCESS_APPL_ID_LENGTH),
    integer(MQIA_APPL_TYPE, "APPLTYPE", application_types),
    string(MQCA_PROCESS_DESC, "DESCR", MQ_PROCESS_DESC_LENGTH),
    string(MQCA_ENV_DATA, "ENVRDATA", MQ_PROCESS_ENV_DATA_LENGTH),
    string(MQCA_USER_DATA, "USERDATA", MQ_PROCESS_USER_DATA_LENGTH),
};

constexpr Word authinfo_types[] = {{"ALL", MQAIT_ALL},
                                   {"CRLLDAP", MQAIT_CRL_LDAP},
                                   {"OCSP", MQAIT_OCSP},
                                   {"IDPWOS", MQAIT_IDPW_OS},
                                   {"IDPWLDAP", MQAIT_IDPW_LDAP}};
constexpr Word password_checks[] = {{"NONE", MQCHK_NONE},
                                    {"OPTIONAL", MQCHK_OPTIONAL},
                                    {"REQUIRED", MQCHK_REQUIRED},
                                    {"REQDADM", MQCHK_REQUIRED_ADMIN}};
constexpr Word authentication_methods[] = {{"OS", MQAUTHENTICATE_OS}, {"PAM", MQAUTHENTICATE_PAM}};
constexpr Word authorisation_methods[] = {{"OS", MQLDAP_AUTHORMD_OS},
                                          {"SEARCHGRP", MQLDAP_AUTHORMD_SEARCHGRP},
                                          {"SEARCHUSR", MQLDAP_AUTHORMD_SEARCHUSR},
                                          {"SRCHGRPSN", MQLDAP_AUTHORMD_SRCHGRPSN}};
constexpr Word ldap_securities[] = {{"NO", MQSECCOMM_NO}, {"YES", MQSECCOMM_YES}, {"ANON", MQSECCOMM_ANON}};

constexpr Selector authinfo_rows[] = {
    string(MQCA_AUTH_INFO_NAME, "AUTHINFO", MQ_AUTH_INFO_NAME_LENGTH),
    integer(MQIA_AUTH_INFO_TYPE, "AUTHTYPE", authinfo_types),
    integer(MQIA_ADOPT_CONTEXT, "ADOPTCTX", yes_no),
    altered_date,
    altered_time,
    integer(MQIA_AUTHENTICATION_METHOD, "AUTHENMD", authentication_methods),
    integer(MQIA_LDAP_AUTHORMD, "AUTHORMD", authorisation_methods),
    string(MQCA_LDAP_BASE_DN_GROUPS, "BASEDNG"),
    string(MQCA_LDAP_BASE_DN_USERS, "BASEDNU"),
    integer(MQIA_CHECK_CLIENT_BINDING, "CHCKCLNT", password_checks),
    integer(MQIA_CHECK_LOCAL_BINDING, "CHCKLOCL", password_checks),
    string(MQCA_LDAP_GROUP_OBJECT_CLASS, "CLASSGRP"),
    string(MQCA_LDAP_USER_OBJECT_CLASS, "CLASSUSR"),
    string(MQCA_AUTH_INFO_CONN_NAME, "CONNAME"),
    string(MQCA_AUTH_INFO_DESC, "DESCR", MQ_AUTH_INFO_DESC_LENGTH),
    integer(MQIA_AUTHENTICATION_FAIL_DELAY, "FAILDLAY"),
    string(MQCA_LDAP_FIND_GROUP_FIELD, "FINDGRP"),
    string(MQCA_LDAP_GROUP_ATTR_FIELD, "GRPFIELD"),
    string(MQCA_LDAP_PASSWORD, "LDAPPWD"),
    string(MQCA_LDAP_USER_NAME, "LDAPUSER"),
    integer(MQIA_LDAP_NESTGRP, "NESTGRP", yes_no),
    string(MQCA_AUTH_INFO_OCSP_URL, "OCSPURL"),
    integer(MQIA_LDAP_SECURE_COMM, "SECCOMM", ldap_securities),
    string(MQCA_LDAP_SHORT_USER_FIELD, "SHORTUSR"),
    string(MQCA_LDAP_USER_ATTR_FIELD, "USRFIELD"),
};

constexpr Word object_kinds[] = {{"QMGR", MQOT_Q_MGR},
                                 {"QUEUE", MQOT_Q},
                                 {"TOPIC", MQOT_TOPIC},
                                 {"CHANNEL", MQOT_CHANNEL},
                                 {"CLNTCONN", MQOT_CLNTCONN_CHANNEL},
                                 {"LISTENER", MQOT_LISTENER},
                                 {"NAMELIST", MQOT_NAMELIST},
                                 {"PROCESS", MQOT_PROCESS},
                                 {"SERVICE", MQOT_SERVICE},
                                 {"AUTHINFO", MQOT_AUTH_INFO},
                                 {"COMMINFO", MQOT_COMM_INFO},
                                 {"RQMNAME", MQOT_REMOTE_Q_MGR_NAME}};
constexpr Word authority_numbers[] = {{"ALTUSR", MQAUTH_ALT_USER_AUTHORITY},
                                      {"BROWSE", MQAUTH_BROWSE},
                                      {"CHG", MQAUTH_CHANGE},
                                      {"CLR", MQAUTH_CLEAR},
                                      {"CONNECT", MQAUTH_CONNECT},
                                      {"CRT", MQAUTH_CREATE},
                                      {"DLT", MQAUTH_DELETE},
                                      {"DSP", MQAUTH_DISPLAY},
                                      {"GET", MQAUTH_INPUT},
                                      {"INQ", MQAUTH_INQUIRE},
                                      {"PUT", MQAUTH_OUTPUT},
                                      {"PASSALL", MQAUTH_PASS_ALL_CONTEXT},
                                      {"PASSID", MQAUTH_PASS_IDENTITY_CONTEXT},
                                      {"SET", MQAUTH_SET},
                                      {"SETALL", MQAUTH_SET_ALL_CONTEXT},
                                      {"SETID", MQAUTH_SET_IDENTITY_CONTEXT},
                                      {"CTRL", MQAUTH_CONTROL},
                                      {"CTRLX", MQAUTH_CONTROL_EXTENDED},
                                      {"PUB", MQAUTH_PUBLISH},
                                      {"SUB", MQAUTH_SUBSCRIBE},
                                      {"RESUME", MQAUTH_RESUME},
                                      {"SYSTEM", MQAUTH_SYSTEM},
                                      {"ALL", MQAUTH_ALL},
                                      {"ALLADM", MQAUTH_ALL_ADMIN},
                                      {"ALLMQI", MQAUTH_ALL_MQI},
                                      {"NONE", MQAUTH_NONE}};

constexpr Selector authority_record_rows[] = {
    string(MQCACF_AUTH_PROFILE_NAME, "PROFILE"),
    integer(MQIACF_OBJECT_TYPE, "OBJTYPE", object_kinds),
    integers(MQIACF_AUTH_ADD_AUTHS, "AUTHADD", authority_numbers),
    integers(MQIACF_AUTH_REMOVE_AUTHS, "AUTHRMV", authority_numbers),
    strings(MQCACF_GROUP_ENTITY_NAMES, "GROUP", 0),
    strings(MQCACF_PRINCIPAL_ENTITY_NAMES, "PRINCIPAL", 0),
};

}  // namespace

constinit const Selectors namelist = namelist_rows;
constinit const Selectors process = process_rows;
constinit const Selectors authinfo = authinfo_rows;
constinit const Selectors authority_record = authority_record_rows;

}  // namespace qm::pcf::table

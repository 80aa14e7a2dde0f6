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

}  // namespace

constinit const Selectors namelist = namelist_rows;
constinit const Selectors process = process_rows;

}  // namespace qm::pcf::table

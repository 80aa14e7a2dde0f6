#pragma once

#include "libqm/pcf/selectors.h"
#include "mqi_numbers.h"

// The rows that pair IBM's numbers with MQSC's words, and the terms in which they are written.

namespace qm::pcf::table {

extern const Selectors manager, queue, channel, listener, namelist, process, topic, subscription, authinfo;
extern const Selectors manager_status, queue_status, channel_status, topic_status, subscription_status,
    connection, authority_record;

constexpr Selector integer(std::int32_t id, std::string_view name, std::span<const Word> words = {}) {
    return {.id = id, .name = name, .words = words};
}

constexpr Selector integers(std::int32_t id, std::string_view name, std::span<const Word> words) {
    return {.id = id, .name = name, .words = words, .form = Selector::Form::list};
}

constexpr Selector string(std::int32_t id, std::string_view name, std::size_t length = 0) {
    return {.id = id, .name = name, .length = length};
}

constexpr Selector strings(std::int32_t id, std::string_view name, std::size_t length) {
    return {.id = id, .name = name, .length = length, .form = Selector::Form::list};
}

constexpr Selector bytes(std::int32_t id, std::string_view name) {
    return {.id = id, .name = name};
}

/// Many of IBM's families of constants have just these two values.
inline constexpr Word yes_no[] = {{"NO", 0}, {"YES", 1}};

constexpr Selector flag(std::int32_t id, std::string_view name) {
    return {.id = id, .name = name, .words = yes_no, .form = Selector::Form::flag};
}

constexpr Selector option(std::int32_t id, std::string_view name, std::span<const Word> words) {
    return {.id = id, .name = name, .words = words, .form = Selector::Form::option};
}

inline constexpr Word events[] = {{"DISABLED", MQEVR_DISABLED},
                                  {"ENABLED", MQEVR_ENABLED},
                                  {"EXCEPTION", MQEVR_EXCEPTION},
                                  {"NODISPLAY", MQEVR_NO_DISPLAY}};
inline constexpr Word levels[] = {{"QMGR", MQMON_Q_MGR}, {"NONE", MQMON_NONE}, {"OFF", MQMON_OFF},
                                  {"ON", MQMON_ON},      {"LOW", MQMON_LOW},   {"MEDIUM", MQMON_MEDIUM},
                                  {"HIGH", MQMON_HIGH}};
inline constexpr Word unmeasured[] = {{"", MQMON_NOT_AVAILABLE}};
inline constexpr Word expiry_caps[] = {{"NOLIMIT", MQCEX_NOLIMIT}, {"ASPARENT", MQCEX_AS_PARENT}};
inline constexpr Word persistences[] = {
    {"NO", MQPER_NOT_PERSISTENT}, {"YES", MQPER_PERSISTENT}, {"ASPARENT", MQPER_PERSISTENCE_AS_PARENT}};
inline constexpr Word put_responses[] = {
    {"SYNC", MQPRT_SYNC_RESPONSE}, {"ASYNC", MQPRT_ASYNC_RESPONSE}, {"ASPARENT", MQPRT_RESPONSE_AS_PARENT}};
inline constexpr Word property_controls[] = {{"COMPAT", MQPROP_COMPATIBILITY},
                                             {"NONE", MQPROP_NONE},
                                             {"ALL", MQPROP_ALL},
                                             {"FORCE", MQPROP_FORCE_MQRFH2},
                                             {"V6COMPAT", MQPROP_V6COMPAT}};
inline constexpr Word local_uses[] = {
    {"QMGR", MQCLWL_USEQ_AS_Q_MGR}, {"LOCAL", MQCLWL_USEQ_LOCAL}, {"ANY", MQCLWL_USEQ_ANY}};
inline constexpr Word image_recoveries[] = {
    {"NO", MQIMGRCOV_NO}, {"YES", MQIMGRCOV_YES}, {"QMGR", MQIMGRCOV_AS_Q_MGR}};
inline constexpr Word propagations[] = {{"QMGR", MQOTEL_PCTL_QMGR},
                                        {"MANUAL", MQOTEL_PCTL_MANUAL},
                                        {"AUTO", MQOTEL_PCTL_AUTO},
                                        {"ASPARENT", MQOTEL_PCTL_AS_PARENT}};
inline constexpr Word traces[] = {{"QMGR", MQOTEL_TRACE_QMGR},
                                  {"OFF", MQOTEL_TRACE_OFF},
                                  {"ON", MQOTEL_TRACE_ON},
                                  {"NONE", MQOTEL_TRACE_NONE},
                                  {"ASPARENT", MQOTEL_TRACE_AS_PARENT}};
inline constexpr Word dead_letter_uses[] = {
    {"NO", MQUSEDLQ_NO}, {"YES", MQUSEDLQ_YES}, {"ASPARENT", MQUSEDLQ_AS_PARENT}};
inline constexpr Word transports[] = {{"TCP", MQXPT_TCP},
                                      {"LU62", MQXPT_LU62},
                                      {"NETBIOS", MQXPT_NETBIOS},
                                      {"SPX", MQXPT_SPX},
                                      {"ALL", MQXPT_ALL}};
inline constexpr Word application_types[] = {{"UNIX", MQAT_UNIX},
                                             {"DEF", MQAT_DEFAULT},
                                             {"CICS", MQAT_CICS},
                                             {"DOS", MQAT_DOS},
                                             {"IMS", MQAT_IMS},
                                             {"MVS", MQAT_MVS},
                                             {"NOTESAGENT", MQAT_NOTES_AGENT},
                                             {"NSK", MQAT_NSK},
                                             {"OS2", MQAT_OS2},
                                             {"OS400", MQAT_OS400},
                                             {"VMS", MQAT_VMS},
                                             {"WINDOWS", MQAT_WINDOWS},
                                             {"WINDOWSNT", MQAT_WINDOWS_NT},
                                             {"WLM", MQAT_WLM},
                                             {"USER", MQAT_USER}};
inline constexpr Word service_states[] = {{"STOPPED", MQSVC_STATUS_STOPPED},
                                          {"RUNNING", MQSVC_STATUS_RUNNING}};

inline constexpr Selector altered_date = string(MQCA_ALTERATION_DATE, "ALTDATE", MQ_DATE_LENGTH);
inline constexpr Selector altered_time = string(MQCA_ALTERATION_TIME, "ALTTIME", MQ_TIME_LENGTH);
inline constexpr Selector created_date = string(MQCA_CREATION_DATE, "CRDATE", MQ_CREATION_DATE_LENGTH);
inline constexpr Selector created_time = string(MQCA_CREATION_TIME, "CRTIME", MQ_CREATION_TIME_LENGTH);
inline constexpr Selector cluster = string(MQCA_CLUSTER_NAME, "CLUSTER", MQ_CLUSTER_NAME_LENGTH);
inline constexpr Selector cluster_list = string(MQCA_CLUSTER_NAMELIST, "CLUSNL", MQ_NAMELIST_NAME_LENGTH);
inline constexpr Selector custom = string(MQCA_CUSTOM, "CUSTOM", MQ_CUSTOM_LENGTH);
inline constexpr Selector otel_propagation = integer(MQIA_OTEL_PROPAGATION_CONTROL, "OTELPCTL", propagations);
inline constexpr Selector otel_trace = integer(MQIA_OTEL_TRACE, "OTELTRAC", traces);

}  // namespace qm::pcf::table

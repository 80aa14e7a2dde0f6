#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace qm {

/// The exit statuses of the qm… commands.
enum class Exit {
    done = 0,
    no_message = 1,
    partly_done = 3,
    usage = 64,
    refused = 65,  ///< Bad input, or refused by a rule.
    unknown = 69,  ///< Unknown object or manager.
    io_error = 74,
    try_later = 75,
    not_authorised = 77,
};

/// IBM MQ's reason and feedback codes. These are the ones that qmkit raises; a value may be any number.
enum class Reason : std::int32_t {
    none = 0,
    xmit_q_msg_error = 271,
    max_activities = 282,
    alias_base_q_type_error = 2001,
    expiry_error = 2013,
    get_inhibited = 2016,
    md_error = 2026,
    missing_reply_to_q = 2027,
    msg_too_big_for_q = 2030,
    msg_too_big_for_q_mgr = 2031,
    no_msg_available = 2033,
    not_authorized = 2035,
    object_in_use = 2042,
    option_not_valid_for_type = 2045,
    options_error = 2046,
    priority_error = 2050,
    put_inhibited = 2051,
    q_deleted = 2052,
    q_full = 2053,
    q_not_empty = 2055,
    q_type_error = 2057,
    q_mgr_name_error = 2058,
    q_mgr_not_available = 2059,
    unknown_alias_base_q = 2082,
    unknown_object_name = 2085,
    unknown_remote_q_mgr = 2087,
    xmit_q_type_error = 2091,
    xmit_q_usage_error = 2092,
    object_already_exists = 2100,
    object_damaged = 2101,
    resource_problem = 2102,
    object_name_error = 2152,
    remote_q_name_error = 2184,
    cluster_resolution_error = 2189,
    storage_medium_full = 2192,
    unexpected_error = 2195,
    unknown_xmit_q = 2196,
    unknown_def_xmit_q = 2197,
    def_xmit_q_type_error = 2198,
    def_xmit_q_usage_error = 2199,
    msg_too_big_for_channel = 2218,
    cluster_put_inhibited = 2268,
    backout_threshold_reached = 2362,
    topic_string_error = 2425,
    no_subscription = 2428,
    selector_syntax_error = 2459,
    publication_failure = 2502,
    sub_inhibited = 2503,
    channel_not_available = 2537,
    host_not_available = 2538,
    channel_config_error = 2539,
    unknown_channel_name = 2540,
    no_subs_matched = 2550,
};

struct ReasonInfo {
    Reason reason;
    std::string_view name;  ///< MQRC_Q_FULL
    /// These two are empty for a code that qmkit only knows by name.
    std::string_view meaning;
    std::string_view cure;
    Exit exit;
};

/// Every reason and feedback code that IBM MQ names, by number.
std::span<const ReasonInfo> reasons();
/// Null for a number that the table lacks.
const ReasonInfo* find_reason(Reason reason);
/// Reads a number, or a name with or without its MQRC_, MQRCCF_ or MQFB_ prefix, in either case.
std::optional<Reason> parse_reason(std::string_view text);
/// "2053 MQRC_Q_FULL", or the number alone where the table lacks it.
std::string to_string(Reason reason);

}  // namespace qm

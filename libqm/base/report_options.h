#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "storage/model/descriptor.h"

// What the bits of a descriptor's `report` ask for.

namespace qm {

/// Each value is the bit that asks for the report. The two bits above it ask for data.
enum class ReportKind : std::int32_t {
    arrival = 1 << 8,
    delivery = 1 << 11,
    expiry = 1 << 21,
    exception = 1 << 24,
};

/// All three bits.
constexpr std::int32_t with_full_data(ReportKind kind) {
    return static_cast<std::int32_t>(kind) * 7;
}

enum class ReportOption : std::int32_t {
    pass_correl_id = 1 << 6,
    pass_message_id = 1 << 7,
    pass_discard_and_expiry = 1 << 14,
    /// It is discarded if it cannot be delivered, and not dead-lettered.
    discard = 1 << 27,
};

inline constexpr std::int32_t request_message_type = 1, reply_message_type = 2, report_message_type = 4,
                              datagram_message_type = 8;

/// Whether the message asks for this report, and names a queue for it.
inline bool wants_report(const Descriptor& descriptor, ReportKind kind) {
    return (descriptor.report & static_cast<std::int32_t>(kind)) != 0 && !descriptor.reply_to.queue.empty();
}

inline bool has_option(const Descriptor& descriptor, ReportOption option) {
    return (descriptor.report & static_cast<std::int32_t>(option)) != 0;
}

/// How much of the body such a report holds: nothing, 100 bytes, or SIZE_MAX.
std::size_t reported_bytes(const Descriptor& descriptor, ReportKind kind);
bool asks_for_reports(const Descriptor& descriptor);
/// Takes away its requests for reports, and leaves the options.
void ask_for_no_reports(Descriptor& descriptor);
/// Throws Error (2027) if it asks for reports and has no reply-to queue, unless it is a copy of an earlier
/// message.
void check_report_options(const Descriptor& descriptor);

/// Makes `answer` a reply to the original message, or a report on it, as the original's options ask: sets its
/// priority, persistence and correlation id, and passes on `discard` and the expiry. Returns its own id, or
/// none if it is to get a new one.
MessageId make_answer(Descriptor& answer, const Descriptor& original, const MessageId& original_id);

/// Reads words between commas, such as "coa,cod-with-data", or IBM's MQRO_ names. Throws Error (usage).
std::int32_t parse_report_options(std::string_view words);
/// The same words. Bits that have none come last, as a number.
std::string report_option_words(std::int32_t report);

}  // namespace qm

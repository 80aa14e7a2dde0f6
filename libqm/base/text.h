#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/model/descriptor.h"

// Values to and from the text that operators type and read.

namespace qm {

/// Lower-case hex.
std::string to_hex(std::string_view bytes);
std::string to_hex(const MessageId& id);
/// Nothing unless the whole text is pairs of hex digits, in either case.
std::optional<std::string> from_hex(std::string_view text);
/// The same, into room for half as many bytes as there are digits. Returns whether it was hex.
bool decode_hex(std::string_view text, char* bytes);
/// Up to 24 bytes, in hex or after "text:", padded with zeros on the right. Throws Error (usage).
MessageId parse_id(std::string_view text);

std::string to_base64(std::string_view bytes);
std::optional<std::string> from_base64(std::string_view text);

/// Nothing unless the whole text is a decimal integer.
std::optional<std::int64_t> parse_integer(std::string_view text);

/// "500ms", "10s", "1.5h", "1h30m", "7d"; a bare number is seconds. Throws Error (usage).
Duration parse_duration(std::string_view text);
/// Rounded for people: "850ms", "12s", "3m20s", "2d4h".
std::string to_string(Duration duration);
/// RFC 3339, with any offset. Throws Error (refused).
Time parse_time(std::string_view text);
/// RFC 3339, or in the local zone "2030-01-31 09:30[:00]", "2030-01-31", or "09:30[:00]" for the last time
/// that a clock showed it before `now`. Nothing for other text.
std::optional<Time> parse_clock_time(std::string_view text, Time now);
/// RFC 3339 in UTC, to the microsecond.
std::string to_string(Time time);

/// QUEUE or QUEUE@QMGR. Throws Error (usage) if either part is empty.
Address parse_address(std::string_view text);
std::string to_string(const Address& address);

std::string to_upper(std::string_view text);
std::string to_lower(std::string_view text);
bool is_utf8(std::string_view bytes);
/// Text that is safe on a terminal: control characters and bytes that are not UTF-8 become escapes.
std::string printable(std::string_view bytes);
/// "1 message", "2 messages".
std::string counted(std::uint64_t count, std::string_view noun);
/// The candidate that `word` is most likely a slip for, if any is close.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);

/// The pieces between separators. Empty text has none.
std::vector<std::string> split(std::string_view text, char separator);

}  // namespace qm

#pragma once

#include "libqm/base/names.h"
#include "libqm/objects/attribute.h"

// The rows of the attribute table, and the words in which they are written. They are constant data, so a
// command pays nothing for them at start-up. Objects store only what differs from `initial`: changing an
// initial value changes every existing object.

namespace qm::table {

extern const std::span<const Attribute> manager, queue, channel, listener, namelist, process, topic,
    subscription, service, authinfo, comminfo;

inline constexpr std::int32_t unbounded = 999'999'999;
inline constexpr std::int32_t largest_message = 104'857'600;

constexpr Attribute text(std::string_view name, std::int32_t longest, std::string_view initial = "") {
    return {.name = name, .kind = Attribute::Kind::text, .initial = initial, .most = longest};
}
constexpr Attribute object_name(std::string_view name, std::string_view initial = "") {
    return {.name = name, .kind = Attribute::Kind::name, .initial = initial, .most = longest_name};
}
constexpr Attribute secret(std::string_view name, std::int32_t longest) {
    return Attribute{.name = name, .kind = Attribute::Kind::secret, .most = longest}.inert();
}
constexpr Attribute hex(std::string_view name, std::int32_t bytes) {
    constexpr std::string_view zeros = "0000000000000000000000000000000000000000000000000000000000000000";
    return {.name = name,
            .kind = Attribute::Kind::hex,
            .initial = zeros.substr(0, 2 * static_cast<std::size_t>(bytes)),
            .most = bytes};
}
constexpr Attribute number(std::string_view name, std::string_view initial, std::int32_t least = 0,
                           std::int32_t most = unbounded, std::string_view words = "") {
    return {.name = name,
            .kind = Attribute::Kind::number,
            .initial = initial,
            .words = words,
            .least = least,
            .most = most};
}
/// The first word is the initial value.
constexpr Attribute choice(std::string_view name, std::string_view words) {
    return {.name = name,
            .kind = Attribute::Kind::choice,
            .initial = words.substr(0, words.find(' ')),
            .words = words};
}
constexpr Attribute flag(std::string_view name, bool initial) {
    return {
        .name = name, .kind = Attribute::Kind::flag, .initial = initial ? "YES" : "NO", .words = "YES NO"};
}
/// Text that qmkit supplies.
constexpr Attribute fact(std::string_view name, std::string_view initial = "") {
    return text(name, 64, initial).read_only();
}

inline constexpr std::string_view enabled = "ENABLED DISABLED";
inline constexpr std::string_view disabled = "DISABLED ENABLED";
inline constexpr std::string_view yes = "YES NO";
inline constexpr std::string_view no = "NO YES";
inline constexpr std::string_view inherited_level = "QMGR OFF LOW MEDIUM HIGH";

inline constexpr Attribute description = text("DESCR", 64);
inline constexpr Attribute custom = text("CUSTOM", 128).inert();
inline constexpr Attribute altered_date = fact("ALTDATE");
inline constexpr Attribute altered_time = fact("ALTTIME");
inline constexpr Attribute created_date = fact("CRDATE");
inline constexpr Attribute created_time = fact("CRTIME");

}  // namespace qm::table

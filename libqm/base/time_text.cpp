// The part of text.h that deals with times and durations.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm {
namespace {

using namespace std::chrono_literals;

struct TimeUnit {
    std::string_view suffix;
    Duration length;
};

constexpr std::array<TimeUnit, 5> time_units{{{"d", 24h}, {"h", 1h}, {"m", 1min}, {"s", 1s}, {"ms", 1ms}}};
/// Short enough that no clock overflows when it is added, even one that counts nanoseconds.
constexpr Duration longest_duration = 36500 * 24h;

/// Removes and returns the run of `characters` with which `text` starts.
std::string_view take_run(std::string_view& text, std::string_view characters) {
    const auto run = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(run.size());
    return run;
}

std::optional<double> microseconds_in(std::string_view text) {
    const auto whole = text;
    double total = 0;
    do {
        const auto digits = take_run(text, "0123456789.");
        const auto suffix = digits == whole ? "s" : take_run(text, "dhms");
        const auto* unit = std::ranges::find(time_units, suffix, &TimeUnit::suffix);
        double count = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), count);
        if (error != std::errc{} || end != digits.end() || unit == time_units.end()) return std::nullopt;
        total += count * static_cast<double>(unit->length.count());
    } while (!text.empty());
    return total;
}

std::optional<Time> time_in(std::string_view original) {
    auto text = to_upper(original);
    constexpr auto date_length = std::string_view("2000-01-01").size();
    if (text.size() > date_length && text[date_length] == ' ') text[date_length] = 'T';

    std::tm fields{};
    const char* after_seconds = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &fields);
    if (!after_seconds) return std::nullopt;
    std::string_view rest(after_seconds, text.c_str() + text.size());
    std::string fraction;
    if (rest.starts_with('.')) {
        rest.remove_prefix(1);
        fraction = take_run(rest, "0123456789");
        if (fraction.empty()) return std::nullopt;
    }
    fraction.resize(6, '0');
    std::tm zone{};
    if (strptime(rest.data(), "%z", &zone) != rest.end()) return std::nullopt;

    using namespace std::chrono;
    const auto date = year(fields.tm_year + 1900) / (fields.tm_mon + 1) / fields.tm_mday;
    if (!date.ok()) return std::nullopt;
    return sys_days(date) + hours(fields.tm_hour) + minutes(fields.tm_min) +
           seconds(fields.tm_sec - zone.tm_gmtoff) + Duration(parse_integer(fraction).value_or(0));
}

}  // namespace

Duration parse_duration(std::string_view text) {
    const auto count = microseconds_in(text);
    if (!count)
        throw Error(Exit::usage, fmt::format("'{}' is not a duration", text),
                    "Write it like 500ms, 10s, 5m, 1h30m or 7d.");
    if (*count > static_cast<double>(longest_duration.count()))
        throw Error(Exit::usage, fmt::format("the duration '{}' is too long", text),
                    fmt::format("The longest is {}.", to_string(longest_duration)));
    return Duration(std::llround(*count));
}

std::string to_string(Duration duration) {
    if (duration <= -1ms) return '-' + to_string(-std::max(duration, -Duration::max()));
    const auto* unit = std::ranges::find_if(time_units, [&](auto& each) { return duration >= each.length; });
    if (unit == time_units.end()) return "0s";
    auto text = fmt::format("{}{}", duration / unit->length, unit->suffix);
    if (unit->length < 1min) return text;
    const auto& smaller = *std::next(unit);
    if (const auto rest = duration % unit->length / smaller.length)
        text += fmt::format("{}{}", rest, smaller.suffix);
    return text;
}

Time parse_time(std::string_view text) {
    if (const auto time = time_in(text)) return *time;
    throw Error(Exit::refused, fmt::format("'{}' is not a time", text),
                "Write it like 2030-01-31T09:30:00Z or 2030-01-31T10:30:00+01:00.");
}

std::optional<Time> parse_clock_time(std::string_view text, Time now) {
    if (const auto time = time_in(text)) return time;
    const std::string whole{text};
    const std::time_t seconds_now = std::chrono::system_clock::to_time_t(now);
    for (const std::string_view form : {"%F %T", "%FT%T", "%F %R", "%FT%R", "%F", "%T", "%R"}) {
        std::tm fields{};
        localtime_r(&seconds_now, &fields);
        fields.tm_hour = fields.tm_min = fields.tm_sec = 0;
        if (strptime(whole.c_str(), form.data(), &fields) != whole.c_str() + whole.size()) continue;
        if (!(std::chrono::year(fields.tm_year + 1900) / (fields.tm_mon + 1) / fields.tm_mday).ok()) break;
        const auto instant = [&](int days_back) {
            std::tm local = fields;
            local.tm_mday -= days_back;
            local.tm_isdst = -1;
            return Time{std::chrono::seconds{std::mktime(&local)}};
        };
        return instant(!form.starts_with("%F") && instant(0) > now ? 1 : 0);
    }
    return std::nullopt;
}

std::string to_string(Time time) {
    const auto midnight = std::chrono::floor<std::chrono::days>(time);
    const std::chrono::year_month_day date(midnight);
    const std::chrono::hh_mm_ss clock(time - midnight);
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:06}Z", static_cast<int>(date.year()),
                       static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                       clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                       clock.subseconds().count());
}

}  // namespace qm

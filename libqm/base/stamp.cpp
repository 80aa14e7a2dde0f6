#include "libqm/base/stamp.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>

namespace qm {
namespace {

using Hundredths = std::chrono::duration<std::int64_t, std::centi>;

}  // namespace

std::optional<Time> parse_stamp(std::string_view stamp) {
    using namespace std::chrono;
    if (stamp.size() != 16 ||
        !std::ranges::all_of(stamp, [](char digit) { return digit >= '0' && digit <= '9'; }))
        return std::nullopt;
    const auto part = [&](std::size_t at, std::size_t size = 2) {
        int number = 0;
        for (const char digit : stamp.substr(at, size)) number = 10 * number + (digit - '0');
        return number;
    };
    const auto date = year{part(0, 4)} / part(4) / part(6);
    if (!date.ok() || part(8) > 23 || part(10) > 59 || part(12) > 59) return std::nullopt;
    return sys_days{date} + hours{part(8)} + minutes{part(10)} + seconds{part(12)} + Hundredths{part(14)};
}

std::string format_stamp(Time time) {
    using namespace std::chrono;
    if (time == Time{}) return {};
    const year_month_day date{floor<days>(time)};
    const hh_mm_ss clock{floor<Hundredths>(time - floor<days>(time))};
    const std::int64_t day_digits =
        int{date.year()} * 10000 + static_cast<int>(unsigned{date.month()} * 100 + unsigned{date.day()});
    const std::int64_t time_digits = clock.hours().count() * 1000000 + clock.minutes().count() * 10000 +
                                     clock.seconds().count() * 100 + clock.subseconds().count();
    return fmt::format(FMT_COMPILE("{:016}"), day_digits * 100'000'000 + time_digits);
}

}  // namespace qm

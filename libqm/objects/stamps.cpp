#include "libqm/objects/stamps.h"

#include <array>
#include <ctime>

namespace qm {
namespace {

std::string local_stamp(Time time, const char* layout) {
    if (time == Time{}) return {};
    const std::time_t seconds = std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
    std::tm parts{};
    localtime_r(&seconds, &parts);
    std::array<char, 32> text{};
    return {text.data(), std::strftime(text.data(), text.size(), layout, &parts)};
}

}  // namespace

std::string mqsc_date(Time time) {
    return local_stamp(time, "%Y-%m-%d");
}

std::string mqsc_time(Time time) {
    return local_stamp(time, "%H.%M.%S");
}

}  // namespace qm

#include "tools/qmput/delay_options.h"

#include <fmt/format.h>

#include "libqm/base/clock.h"
#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm::cli {
namespace {

/// A time of day is the next one to come.
Time parse_due(const std::string& text) {
    using namespace std::chrono_literals;
    const Time now = current_time();
    // A day may have 23 hours or 25, so each half of the next one is tried in turn.
    std::optional<Time> due;
    for (Duration ahead = 12h; ahead <= 36h && (!due || *due <= now); ahead += 12h)
        due = parse_clock_time(text, now + ahead);
    if (due) return *due;
    throw Error{Exit::usage, fmt::format("--at takes a time, not '{}'", printable(text)),
                "Give one such as 09:30, '2030-01-31 09:30' or 2030-01-31T09:30:00Z."};
}

}  // namespace

void DelayOptions::add_to(Command& command) {
    using Text = const std::string&;
    exclusive({&command.option(
                   "--delay", "TIME", [this](Text text) { delay_ = parse_duration(text); },
                   "No consumer gets a message until this long after it is put, such as 10m"),
               &command.option(
                   "--at", "TIME", [this](Text text) { due_ = parse_due(text); },
                   "No consumer gets a message before this time, such as 09:30 or '2030-01-31 09:30'")});
}

void DelayOptions::apply_to(PutOptions& options) const {
    options.delay = delay_;
    options.due = due_.value_or(Time{});
    const Duration wait = due_ ? *due_ - current_time() : delay_.value_or(Duration{0});
    if (options.lifetime && *options.lifetime <= wait)
        throw Error{Exit::usage, "the messages would expire before they are due",
                    "--expiry counts from the put, so make it longer than the delay."};
}

}  // namespace qm::cli

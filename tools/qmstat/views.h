#pragma once

#include <algorithm>
#include <functional>
#include <span>

#include "libqm/admin/overview.h"
#include "tools/common/screen.h"

namespace qm::cli {

using Overviews = std::span<const Overview>;

/// Each trouble with its cure. Returns whether there is any.
bool print_concerns(Overviews views);
/// Those, and then the tables, with the rates since `earlier`.
void print_tables(Overviews views, Overviews earlier = {});
/// As much of that as fits, without the cures. Trouble has first call on the room, and of that, stalled
/// channels. The last line says what was left out.
void print_screen(Overviews views, Overviews earlier, ScreenSize room);
/// Looks and prints again and again: `count` times, or until q is pressed.
void watch(const std::function<std::vector<Overview>()>& look, Duration interval,
           std::optional<std::int64_t> count);
void print_overview_json(Overviews views);
/// In Prometheus's text format.
void print_metrics(Overviews views);

/// The first that shows the home's relay, if any does.
inline const Overview* view_with_relay(Overviews views) {
    const auto found =
        std::ranges::find_if(views, [](const Overview& view) { return view.relay.has_value(); });
    return found == views.end() ? nullptr : &*found;
}

/// How long before the overview was taken. Zero for a time that is not set, or that a clock has put after it.
inline Duration age_in(const Overview& view, Time time) {
    return time == Time{} ? Duration{0} : std::max(view.taken - time, Duration{0});
}

}  // namespace qm::cli

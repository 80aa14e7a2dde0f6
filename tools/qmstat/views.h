#pragma once

#include <algorithm>
#include <span>

#include "libqm/admin/overview.h"

namespace qm::cli {

using Overviews = std::span<const Overview>;

/// For people. With `earlier`, it shows the rates since then. With `max_lines`, it leaves out the cures, and
/// cuts the longest tables short to fit.
void print_tables(Overviews views, const Overviews* earlier = nullptr, std::size_t max_lines = SIZE_MAX);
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

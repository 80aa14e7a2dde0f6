#include "libqm/predict/prediction.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "libqm/predict/predictor.h"
#include "libqm/rights/check.h"
#include "libqm/routing/workload.h"

namespace qm {
namespace {

void note_start(RoutePrediction& prediction, const Route& route, const std::string& here) {
    if (!route.steps.empty()) prediction.first_queue = route.steps.front().object.name;
    if (!route.failure) prediction.landing = route.queue().name;
    const std::string& manager = prediction.destination.manager;
    if (route.onward || (!manager.empty() && manager != here))
        prediction.remote = route.onward.value_or(prediction.destination);
}

std::string why_unverified(const Crossing& crossing) {
    if (crossing.unreadable) return crossing.unreadable->what();
    return crossing.peer.empty() ? "it is not known which manager comes next"
                                 : fmt::format("{} is on another host", crossing.peer);
}

}  // namespace

RoutePrediction predict_route(Predictor& predictor, const Address& address) {
    const Predictor::Depths depths = predictor.depths();
    RoutePrediction prediction{.destination = address};
    Batch probe = probe_message(0);
    Arrival at{predictor.manager().name(), address};
    for (std::uint32_t hops = 0;; ++hops) {
        const Hop hop = predictor.arrive(at, probe);
        predictor.go_back_to(depths);
        const Route& route = hop.route;
        const bool shown =
            hops == 0 || holds(predictor.tx(at.manager), RequiredAuthority::on_manager(Authority::dsp));
        const auto add = [&](std::string text) {
            if (shown) prediction.waypoints.push_back({at.manager, std::move(text)});
        };
        for (const Step& step : route.steps) add(to_string(step));
        if (!route.steps.empty()) prediction.destination = route.steps.back().result;
        if (hops == 0) note_start(prediction, route, at.manager);
        if (!hop.mishaps.empty() && hop.mishaps.front().cause.reason() != Reason::q_full) {
            prediction.failure = hop.mishaps.front().cause;
            return prediction;
        }
        if (!route.onward) {
            prediction.destination.manager = at.manager;
            prediction.needs_header = route.queue().is("USAGE", "XMITQ");
            return prediction;
        }

        Lane lane{route.queue().name};
        if (route.spreads()) {
            const std::vector<const Candidate*> eligible = route.workload->eligible();
            std::set<std::string> members;
            for (const Candidate* one : eligible) members.insert(one->path.manager);
            prediction.destination = route.workload->onward(*eligible.front(), members.size() == 1);
            lane = cluster_lane(eligible.front()->path.channel);
            if (members.size() > 1) {
                add(fmt::format("the cluster chooses among {}", fmt::join(members, ", ")));
                prediction.unverified = "the way beyond each of those members";
                if (hops == 0) prediction.remote = prediction.destination;
                return prediction;
            }
        }

        const Crossing& crossing = predictor.crossing(at.manager, lane);
        if (!prediction.stall) prediction.stall = crossing.obstacle;
        if (!crossing.peer.empty())
            add(fmt::format("channel {} -> {}", crossing.sender.channel, crossing.peer));
        if (hops == 0 && !prediction.stall) prediction.next_manager = crossing.peer;
        if (!crossing.reaches_home) {
            prediction.unverified = why_unverified(crossing);
            return prediction;
        }
        probe.descriptor.transmission = Transmission{prediction.destination, hops};
        at = {crossing.peer, prediction.destination, &crossing};
    }
}

}  // namespace qm

#include "libqm/reroute/way_finder.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/objects/catalog.h"
#include "libqm/routing/resolve.h"

namespace qm {
namespace {

/// With more sets of objects than this to try, none is proposed.
constexpr std::size_t max_sets_tried = 64;

/// Whether a running channel takes the messages to their manager, or is seen to lead there.
bool is_working_route(const RoutePrediction& prediction) {
    if (prediction.next_manager.empty()) return false;
    return prediction.next_manager == prediction.remote->manager ||
           (!prediction.failure && !prediction.stall && prediction.unverified.empty());
}

Way dead_end(const Address& address, const Error& cause) {
    return {.entry = address, .prediction = {.destination = address, .failure = cause}};
}

}  // namespace

Way WayFinder::find(const Address& address) {
    return address.manager.empty() ? search_for(address.queue) : route_to(address);
}

Way WayFinder::search_for(const std::string& queue) {
    const Address address{queue};
    std::optional<Error> unknown;
    try {
        if (scope_ == Scope::local || resolve(predictor_.tx(), address).steps.empty())
            require_object(predictor_.tx(), ObjectClass::queue, queue);
    } catch (const Error& cause) {
        unknown = cause;
    }
    if (!unknown || scope_ == Scope::cluster) return route_to(address);
    if (scope_ == Scope::local) return dead_end(address, *unknown);
    std::vector<Way> ways = search_other_managers(queue);
    if (ways.size() <= 1) return ways.empty() ? route_to(address) : std::move(ways.front());
    std::vector<std::string> names;
    names.reserve(ways.size());
    for (const Way& way : ways) names.push_back(to_string(way.prediction.destination));
    return dead_end(
        address, Error{Exit::refused, fmt::format("{} could mean any of {}", queue, fmt::join(names, ", ")),
                       fmt::format("Name the one you mean, as in --to {}.", names.front())});
}

std::vector<Way> WayFinder::search_other_managers(const std::string& queue) {
    std::vector<Way> ways;
    for (const std::string& name : manager_.home().managers()) {
        try {
            const Route route = resolve(predictor_.tx(name), {queue, name});
            if (route.failure || route.onward) continue;
        } catch (const storage::Failure&) {
            continue;  // Another user's manager is beyond any channel too.
        }
        Way way = route_to({queue, name});
        if (!way.prediction.next_manager.empty() ||
            (!way.prediction.failure && way.prediction.unverified.empty()))
            ways.push_back(std::move(way));
    }
    return ways;
}

Way WayFinder::route_to(const Address& address) {
    Way in_place{address, predict_route(predictor_, address)};
    if (!in_place.prediction.remote || in_place.prediction.remote->manager.empty()) return in_place;
    const Address remote = *in_place.prediction.remote;
    if (objects_.connection.empty()) {
        if (is_working_route(in_place.prediction)) return in_place;
        if (auto way = through_own_remote_queue(remote)) return std::move(*way);
    }
    if (objects_.complete()) return borrowing(objects_, remote);
    std::optional<Error>& failure = in_place.prediction.failure;
    const bool no_route = failure && in_place.prediction.landing.empty();
    if (!no_route && objects_ == Borrowable{}) return in_place;
    if (auto way = propose(remote)) return std::move(*way);
    const std::string advice = "name objects to borrow, with --remote-queue, --channel and --xmitq.";
    failure = no_route ? Error{failure->reason(), failure->what(), failure->cure() + "\nOr " + advice}
                       : Error{Exit::usage, "it is not plain which objects to borrow", "Please " + advice};
    return in_place;
}

std::optional<Way> WayFinder::through_own_remote_queue(const Address& remote) {
    for (const Object& queue : list_objects(predictor_.tx(), ObjectClass::queue)) {
        if (queue.type != ObjectType::remote_queue || !queue.is("RNAME", remote.queue) ||
            !queue.is("RQMNAME", remote.manager))
            continue;
        Way way{{queue.name}, predict_route(predictor_, {queue.name})};
        if (is_working_route(way.prediction)) return way;
    }
    return std::nullopt;
}

/// The channel keeps its CONNAME if that already means the manager.
std::string WayFinder::connection_to(const std::string& channel, const std::string& manager) {
    try {
        Transaction& tx = predictor_.tx();
        const Object definition = require_object(tx, ObjectClass::channel, channel);
        if (!is_sender(definition.type)) return manager;
        const Sender sender = describe_sender(tx, definition);
        Neighbours& neighbours = predictor_.neighbours();
        return neighbours.locate(neighbours.open(manager_.name()), sender).name == manager ? sender.connection
                                                                                           : manager;
    } catch (const Error&) {
        return manager;
    }
}

Way WayFinder::borrowing(Borrowable objects, const Address& remote) {
    const bool by_name = objects.connection.empty();
    if (by_name) objects.connection = connection_to(objects.channel, remote.manager);
    Way way{.entry = {objects.remote_queue}, .objects = objects};
    RoutePrediction& prediction = way.prediction;
    try {
        way.changes = suppose_borrowed(predictor_, objects, remote, source_);
        prediction = predict_route(predictor_, way.entry);
    } catch (const Error& cause) {
        prediction.failure = cause;
    }
    predictor_.start_again();
    if (prediction.waypoints.empty()) prediction.destination = remote;
    // A job must not hold the objects for a route that is seen not to work.
    if (prediction.stall && prediction.next_manager.empty())
        prediction.failure = std::exchange(prediction.stall, {});
    if (by_name && prediction.failure && prediction.failure->reason() == Reason::host_not_available) {
        prediction.failure = Error{
            Reason::unknown_remote_q_mgr,
            fmt::format("{} is neither in this QM_HOME nor trusted by {}", remote.manager, manager_.name()),
            did_you_mean(remote.manager, manager_.home().managers(),
                         "Trust it with qmchannel trust, or give --conname for a manager that leads to it.")};
    }
    return way;
}

std::optional<Way> WayFinder::propose(const Address& remote) {
    const std::vector<Borrowable> sets = completions_of(predictor_.tx(), objects_, max_sets_tried + 1);
    if (sets.size() > max_sets_tried) return std::nullopt;
    std::optional<Way> only;
    Borrowable chosen;
    for (const Borrowable& set : sets) {
        Way way = borrowing(set, remote);
        if (way.prediction.next_manager.empty()) continue;
        if (only) return std::nullopt;
        only = std::move(way);
        chosen = set;
    }
    if (only) proposal_ = objects_ = chosen;
    return only;
}

std::vector<Change> suppose_borrowed(Predictor& predictor, const Borrowable& objects, const Address& remote,
                                     std::string_view source) {
    predictor.start_again();
    Transaction& tx = predictor.tx();
    const BorrowedRoute borrowed = borrow(tx, objects, remote, source);
    set_channel_mode(tx, objects.channel, ChannelMode::started);
    return changes_under(tx, borrowed);
}

}  // namespace qm

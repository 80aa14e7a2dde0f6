#include "libqm/reroute/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/delivery/redirects.h"
#include "libqm/reroute/trial_run.h"
#include "libqm/reroute/way_finder.h"
#include "libqm/routing/resolve.h"
#include "libqm/state/link.h"

namespace qm {
namespace {

/// A count of matching bodies tells what is in them.
void require_right_to_plan(Manager& manager, const RerouteRequest& request) {
    if (holds_every_right(manager)) return;
    Snapshot tx{manager};
    const Selection& selection = request.selection;
    require_right_to_see_reroutes(tx);
    if (selection.contains.empty() && selection.match.empty() && selection.properties.empty() &&
        selection.where.empty())
        return;
    if (!holds(tx, RequiredAuthority::on_queue(request.queue, Authority::move)))
        require_rights(tx, {RequiredAuthority::on_queue(request.queue, Authority::browse)});
}

Error no_place_named(Aim aim) {
    return {Exit::refused,
            aim == Aim::sender ? "they have no reply-to queue"
                               : "they have no dead-letter or transmission header",
            "Add --to QUEUE to give them a place."};
}

bool is_for_fallback(const Group& group) {
    return std::ranges::count(group.places, NamedPlace{}) > 0;
}

class Planner {
public:
    Planner(Predictor& predictor, Plan& plan)
        : predictor_(predictor),
          manager_(predictor.manager()),
          plan_(plan),
          options_(plan.request.options),
          selection_count_(plan.selection_count) {}

    void make_groups() {
        WayFinder finder{predictor_, options_, selection_count_.source};
        std::map<Address, std::size_t> by_address;
        std::map<std::pair<Address, Address>, std::size_t> by_way;
        for (const auto& [place, address] : addresses()) {
            const auto [known, is_new] = by_address.try_emplace(address);
            if (is_new) {
                Way way = finder.find(address);
                const std::pair key{relative_to(manager_.name(), way.entry), way.prediction.destination};
                known->second = by_way.try_emplace(key, plan_.groups.size()).first->second;
                if (known->second == plan_.groups.size()) plan_.groups.push_back({.way = std::move(way)});
            }
            Group& group = plan_.groups[known->second];
            group.places.push_back(place);
            if (selection_count_.places.contains(place))
                group.message_count += selection_count_.places.at(place);
        }
        plan_.proposal = finder.proposal();
    }

    void predict_unmoved() {
        for (Group& group : plan_.groups) {
            std::optional<Error>& failure = group.way.prediction.failure;
            if (!failure) failure = misuse_of(group);
            if (failure) hold_back_all(group, *failure);
        }
        try_out_groups(predictor_, plan_);
        for (Group& group : plan_.groups) {
            keep_source_route_whole(group);
            add_notes(group);
        }
    }

    void list_rights(Transaction& tx) {
        need(RequiredAuthority::on_manager(Authority::reroute));
        need(RequiredAuthority::on_queue(plan_.request.queue, Authority::move));
        const auto need_channel = [&](const std::string& name) {
            need(RequiredAuthority::on(ObjectClass::channel, name,
                                       authorities(Authority::ctrl, Authority::chg)));
        };
        for (const Group& group : plan_.groups) {
            const std::string& first = group.way.prediction.first_queue;
            if (group.moving == 0 && !is_for_fallback(group)) continue;
            need(RequiredAuthority::on_queue(first.empty() ? group.way.entry.queue : first, Authority::move));
            if (group.way.objects) need_channel(group.way.objects->channel);
        }
        for (const std::string& channel : plan_.held_channels) need_channel(channel);
        plan_.missing_rights = missing_rights(tx, plan_.rights);
    }

    void find_channels_to_hold(Transaction& tx) {
        if (!selection_count_.transmits) return;
        for (const Sender& sender : list_senders(tx)) {
            const Outbound link = load_outbound(tx, sender.channel);
            const bool would_send = sender.running && sender.lane.queue == selection_count_.source &&
                                    tx.store().state(sender.lane).depth > 0;
            if (!would_send && (link.queue != selection_count_.source || link.unacked.empty())) continue;
            require_not_leased(tx, ObjectClass::channel, sender.channel);
            plan_.held_channels.push_back(sender.channel);
        }
    }

    [[nodiscard]] std::optional<Error> refusal() const {
        for (const Group& group : plan_.groups)
            if (is_for_fallback(group) && group.way.prediction.failure) return group.way.prediction.failure;
        if (options_.to && !options_.merge && selection_count_.overridden.size() > 1) return unasked_merge();
        const auto borrows = [](const Group& group) { return group.way.objects && group.moving > 0; };
        if (options_.keep_definitions && std::ranges::count_if(plan_.groups, borrows) > 1)
            return Error{Exit::refused,
                         "the borrowed objects would be pointed at several destinations in turn",
                         "Leave out --keep-definitions, or select one destination with --dest."};
        if (plan_.moving() > 0) return std::nullopt;
        for (const UnmovedMessages& those : plan_.unmoved())
            if (options_.aim == Aim::given || those.exit == Exit::try_later) return those.error();
        return std::nullopt;
    }

private:
    /// Each place with the address that it stands for. A `to` is checked even if no message needs it.
    std::vector<std::pair<NamedPlace, Address>> addresses() {
        std::vector<std::pair<NamedPlace, Address>> found;
        Transaction& tx = predictor_.tx();
        Redirector redirector;
        for (const auto& [place, message_count] : selection_count_.places) {
            if (place == NamedPlace{} && !options_.to)
                plan_.placeless =
                    UnmovedMessages::of(message_count.messages, {}, no_place_named(options_.aim));
            if (place == NamedPlace{}) continue;
            const Address& address = place.retry ? redirector.target(tx, place.address) : place.address;
            if (address != place.address)
                plan_.notes.push_back(fmt::format("A redirect sends the messages for {} to {}.",
                                                  to_string(place.address), to_string(address)));
            // A redirect writes this manager as a blank, which is no call for a search.
            const bool here =
                address != place.address && address.manager.empty() && resolve(tx, address).steps.empty();
            found.emplace_back(place, here ? Address{address.queue, manager_.name()} : address);
        }
        if (options_.to) found.emplace_back(NamedPlace{}, *options_.to);
        return found;
    }

    /// Why a way that works must not be taken by these messages.
    [[nodiscard]] std::optional<Error> misuse_of(const Group& group) const {
        const RoutePrediction& prediction = group.way.prediction;
        const bool all_keep_header =
            !prediction.remote && !strips_transmission(options_.strip) &&
            group.message_count.with_transmission_header == group.message_count.messages;
        if (prediction.needs_header && !all_keep_header)
            return Error{Reason::xmit_q_msg_error,
                         fmt::format("{} is a transmission queue, and messages would arrive with no header",
                                     to_string(prediction.destination)),
                         "Give --to QUEUE@QMGR, or keep the messages' own headers with --strip none."};
        if (prediction.landing != selection_count_.source) return std::nullopt;
        if (group.way.objects) return misuse_of_source_as_route(group);
        const auto goes_there_now = [&](const NamedPlace& place) {
            return !place.retry && place.address == prediction.remote;
        };
        if (prediction.remote && !std::ranges::all_of(group.places, goes_there_now)) return std::nullopt;
        return Error{Exit::refused,
                     fmt::format("the way to {} leads back to {}, where the messages are",
                                 to_string(prediction.destination), selection_count_.source),
                     prediction.remote ? "Name objects to borrow, with --remote-queue, --channel and --xmitq."
                                       : "Give another destination."};
    }

    [[nodiscard]] std::optional<Error> misuse_of_source_as_route(const Group& group) const {
        if (options_.copy || options_.messages_an_hour > 0)
            return Error{Exit::usage,
                         "--copy and --rate cannot borrow the source as their transmission queue",
                         "Give --xmitq another one."};
        if (group.message_count.messages >= selection_count_.depth) return std::nullopt;
        return Error{
            Reason::object_in_use,
            fmt::format("transmission queue {} also holds {} for somewhere else", selection_count_.source,
                        counted(selection_count_.depth - group.message_count.messages, "message")),
            "Send them all to one destination, or give --xmitq another transmission queue."};
    }

    static void hold_back_all(Group& group, const Error& cause) {
        group.moving = 0;
        group.unmoved.clear();
        if (const std::uint64_t count = group.message_count.messages; count > 0)
            group.unmoved.push_back(UnmovedMessages::of(count, group.way.prediction.destination, cause));
    }

    /// A channel that is started on the source would also send the messages that were to stay.
    void keep_source_route_whole(Group& group) const {
        if (!group.way.objects || group.way.objects->transmission_queue != selection_count_.source) return;
        if (group.moving == 0 || group.unmoved.empty()) return;
        const Error cause{
            Reason::object_in_use,
            fmt::format("channel {} would also send {} that must stay on {}: {}", group.way.objects->channel,
                        counted(group.message_count.messages - group.moving, "message"),
                        selection_count_.source, group.unmoved.front().what),
            "Cure that, or give --xmitq another transmission queue."};
        hold_back_all(group, cause);
    }

    void add_notes(const Group& group) {
        const RoutePrediction& prediction = group.way.prediction;
        if (group.moving > 0 && prediction.remote && !strips_transmission(options_.strip) &&
            group.message_count.with_transmission_header > 0)
            plan_.notes.push_back(
                fmt::format("A message has one transmission header, so the journey to {} replaces its own.",
                            to_string(prediction.destination)));
    }

    [[nodiscard]] Error unasked_merge() const {
        std::vector<std::string> names;
        for (const Address& address : selection_count_.overridden)
            names.push_back(printable(to_string(address)));
        return {
            Exit::refused,
            fmt::format("the messages' headers name different destinations, such as {}",
                        fmt::join(names, ", ")),
            fmt::format("Select one with --dest, use --to-original, or add --merge to send them all to {}.",
                        to_string(*options_.to))};
    }

    void need(RequiredAuthority right) {
        if (std::ranges::count(plan_.rights, right) == 0) plan_.rights.push_back(std::move(right));
    }

    Predictor& predictor_;
    const Manager& manager_;
    Plan& plan_;
    const RerouteOptions& options_;
    const SelectionCount& selection_count_;
};

}  // namespace

std::uint64_t Plan::moving() const {
    std::uint64_t total = 0;
    for (const Group& group : groups) total += group.moving;
    return total;
}

std::vector<UnmovedMessages> Plan::unmoved() const {
    std::vector<UnmovedMessages> all;
    for (const Group& group : groups) all.insert(all.end(), group.unmoved.begin(), group.unmoved.end());
    if (placeless) all.push_back(*placeless);
    return all;
}

void require_right_to_see_reroutes(Transaction& tx) {
    if (!holds(tx, RequiredAuthority::on_manager(Authority::reroute)))
        require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
}

Plan plan_reroute(Manager& manager, RerouteRequest request, PlanUse use) {
    if (request.options.aim == Aim::given && !request.options.to)
        throw Error{Exit::usage, "no destination is given",
                    "Give --to QUEUE[@QMGR], --to-original or --to-sender."};
    if (use == PlanUse::showing) require_right_to_plan(manager, request);
    Connection{manager}.receive();
    Plan plan{.request = std::move(request)};
    Predictor predictor{manager, Predictor::Purpose::plan};
    plan.selection_count = count_selection(predictor.tx(), plan.request);

    Planner planner{predictor, plan};
    planner.make_groups();
    planner.predict_unmoved();
    plan.refusal = planner.refusal();
    Transaction& tx = predictor.tx();
    planner.find_channels_to_hold(tx);
    planner.list_rights(tx);
    if (use == PlanUse::running) require_rights(tx, plan.rights);
    return plan;
}

}  // namespace qm

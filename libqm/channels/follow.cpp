#include "libqm/channels/follow.h"

#include <fmt/format.h>

#include "libqm/channels/follower.h"
#include "libqm/define/channel_control.h"
#include "libqm/objects/catalog.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "libqm/transport/ends.h"
#include "libqm/transport/status.h"

namespace qm {

void follow_channels(const Home& home, const std::vector<std::string>& managers,
                     const std::function<bool(const ForwardReport&)>& after_round) {
    for (Follower follower{home, managers}; after_round(follower.run_round());) follower.wait();
}

void attend_channel(Manager& manager, std::string_view channel, const std::function<bool()>& cancelled) {
    Transaction start{manager};
    const Object definition = require_object(start, ObjectClass::channel, channel);
    const bool requests = definition.type == ObjectType::requester;
    if (!is_sender(definition.type) && !requests)
        throw Error{Reason::option_not_valid_for_type, fmt::format("channel {} is not a sender", channel),
                    "Name a sender, server or requester channel. A receiver needs no process."};
    require_rights(start,
                   {RequiredAuthority::on(ObjectClass::channel, channel, authorities(Authority::ctrl))});
    if (start_channel(start, channel)) audit(start, {"start channel", std::string{channel}});
    start.commit();

    const std::chrono::seconds idle_limit{requests ? 0 : definition.number("DISCINT")};
    Time last_message;
    auto active_at = std::chrono::steady_clock::now();
    follow_channels(manager.home(), {manager.name()}, [&](const ForwardReport& /*report*/) {
        Snapshot tx{manager, Manager::Need::any_state};
        const std::vector<ChannelStatus> statuses = channel_statuses(tx);
        const auto status = std::ranges::find(statuses, channel, &ChannelStatus::channel);
        if (cancelled() || status == statuses.end() || tx.identity().status != ManagerStatus::running)
            return false;
        if (status->state == ChannelState::retrying) throw Error{*status->trouble};
        const auto now = std::chrono::steady_clock::now();
        if (std::exchange(last_message, status->last_message) != status->last_message) active_at = now;
        const bool idle = status->backlog + status->unacknowledged == 0 && idle_limit.count() > 0 &&
                          now - active_at >= idle_limit;
        return !idle && status->state != ChannelState::stopped && status->state != ChannelState::inactive;
    });
}

}  // namespace qm

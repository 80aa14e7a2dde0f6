#include "tools/qmrelay/downlink.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/relay/inbox.h"

namespace qm::cli {
namespace {

/// How many pieces may be on their way at once. The managers share them, but each may ask for one.
constexpr std::size_t max_awaited = 32;
constexpr std::chrono::milliseconds moment{250};
constexpr std::chrono::seconds survey_interval{1};
/// JetStream's status for a request that has waited for as long as it was to.
constexpr std::string_view request_expired = "408";

}  // namespace

Downlink::Downlink(const Broker& broker, Home home, Mode mode)
    : broker_(broker), home_(std::move(home)), mode_(mode), linger_(mode == Mode::follow ? 2000 : 200) {}

void Downlink::survey() {
    const std::vector<std::string> managers = home_.managers();
    std::erase_if(
        feeds_, [&](const auto& feed) { return !std::ranges::binary_search(managers, feed.second.manager); });
    for (const std::string& manager : managers) {
        const auto [feed, added] = feeds_.try_emplace(subject_token(manager), Feed{manager});
        if (added) broker_.provide_consumer(manager);
        feed->second.full = inbox_is_full(home_, manager);
    }
    next_survey_ = Clock::now() + survey_interval;
}

void Downlink::request(const std::string& token, Feed& feed) const {
    feed.fed = false;
    feed.awaited = std::max<std::size_t>(max_awaited / feeds_.size(), 1);
    feed.deadline = Clock::now() + linger_ + Broker::patience;
    broker_.ask(fmt::format("$JS.API.CONSUMER.MSG.NEXT.{}.{}", broker_.stream(), token),
                fmt::format(R"({{"batch":{},"expires":{}}})", feed.awaited,
                            std::chrono::nanoseconds{linger_}.count()),
                token);
}

Downlink::Haul Downlink::step() {
    if (Clock::now() >= next_survey_) survey();
    for (auto& [token, feed] : feeds_)
        if (feed.awaited == 0 && !feed.full && (mode_ == Mode::follow || !feed.drained)) request(token, feed);

    const auto message = broker_.next(moment);
    if (message && !message->reply().empty()) return take_piece(*message);
    if (message) take_status(*message);
    // A request dies with its consumer's leader. With no piece to hand, a slow disk is not the cause.
    for (auto& [token, feed] : feeds_) {
        if (feed.awaited == 0 || Clock::now() < feed.deadline) continue;
        if (!message) throw broker_.failure(fmt::format("fetch for {}", feed.manager), "there is no answer");
        feed.awaited = 0;
    }
    return {};
}

void Downlink::take_status(const BrokerMessage& status) {
    const auto feed = feeds_.find(status.subject().substr(status.subject().rfind('.') + 1));
    if (feed == feeds_.end()) return;
    if (status.header("Status") != request_expired)
        throw broker_.failure(fmt::format("fetch for {}", feed->second.manager),
                              printable(status.header("Description")));
    feed->second.awaited = 0;
    feed->second.drained = !feed->second.fed;
}

Downlink::Haul Downlink::take_piece(const BrokerMessage& message) {
    // STREAM.MANAGER.LABEL
    const std::string_view rest = message.subject().substr(message.subject().find('.') + 1);
    const auto found = feeds_.find(rest.substr(0, rest.find('.')));
    if (found == feeds_.end() || found->second.full) {
        // It stays in the stream, and the request that brought it is over.
        if (found != feeds_.end()) found->second.awaited = 0;
        return {};
    }
    Feed& feed = found->second;
    feed.awaited -= std::min<std::size_t>(feed.awaited, 1);
    feed.deadline = Clock::now() + linger_ + Broker::patience;
    feed.fed = true;
    Haul haul;
    try {
        haul.files = receive_piece(home_, feed.manager, decode_piece(message.payload())) ? 1 : 0;
    } catch (const BadPiece& bad) {
        haul.discarded = fmt::format("discarded a message for {} from stream {}: {}", feed.manager,
                                     broker_.stream(), bad.what());
    }
    broker_.acknowledge(message);
    return haul;
}

bool Downlink::drained() const {
    return std::ranges::all_of(feeds_,
                               [](const auto& feed) { return feed.second.drained || feed.second.full; });
}

std::optional<Error> Downlink::hold() const {
    const auto feed = std::ranges::find_if(feeds_, [](const auto& each) { return each.second.full; });
    if (feed == feeds_.end()) return std::nullopt;
    return Error{Exit::try_later,
                 fmt::format("nothing is fetched for {}, as its spool folder is full", feed->second.manager),
                 "Start that manager, or see what holds it up: qmchannel status"};
}

}  // namespace qm::cli

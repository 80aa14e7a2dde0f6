#include "tools/qmrelay/downlink.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libqm/base/text.h"
#include "libqm/relay/inbox.h"

namespace qm::cli {
namespace {

/// The most that may be on its way at once. The managers share it, but each may ask for one piece.
constexpr std::uint64_t max_awaited_bytes = 16 << 20;
constexpr std::size_t max_request_pieces = 256;
constexpr std::chrono::milliseconds moment{250};
constexpr std::chrono::seconds survey_interval{1};
/// JetStream's status for a request that has waited for as long as it was to.
constexpr std::string_view request_expired = "408";
/// How it describes one that has no room for the next message.
constexpr std::string_view request_full = "Message Size Exceeds MaxBytes";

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

void Downlink::request(const std::string& token, Feed& feed) {
    const std::uint64_t bytes =
        std::clamp<std::uint64_t>(max_awaited_bytes / feeds_.size(), Pace::least_bytes, feed.pace.bytes());
    // A piece that is larger than the pace allows comes alone. To the server, 0 bytes is no limit.
    const bool alone = feed.expects_large && bytes < 2 * largest_piece_size;
    const Clock::time_point now = Clock::now();
    feed.request = Request{.tag = std::to_string(++requests_made_),
                           .awaited = alone ? 1 : max_request_pieces,
                           .allowed_bytes = bytes,
                           .start = now,
                           .deadline = now + linger_ + Broker::patience};
    broker_.ask(fmt::format("$JS.API.CONSUMER.MSG.NEXT.{}.{}", broker_.stream(), token),
                fmt::format(R"({{"batch":{},"max_bytes":{},"expires":{}}})", feed.request->awaited,
                            alone ? 0 : bytes, std::chrono::nanoseconds{linger_}.count()),
                feed.request->tag);
}

void Downlink::end_request(Feed& feed) const {
    const Clock::duration taken = Clock::now() - feed.request->start;
    feed.pace.record(feed.request->brought_bytes, taken);
    feed.request.reset();
    // The server has given up on acknowledgements so late. Unless it has them first, it repeats the pieces.
    if (taken > Broker::patience) broker_.flush();
}

Downlink::Haul Downlink::step() {
    broker_.check_permitted();
    if (Clock::now() >= next_survey_) survey();
    for (auto& [token, feed] : feeds_)
        if (!feed.request && !feed.full && (mode_ == Mode::follow || !feed.drained)) request(token, feed);

    const auto is_overdue = [](const auto& feed) {
        return feed.second.request && Clock::now() >= feed.second.request->deadline;
    };
    auto message = broker_.next(moment);
    // A request dies with its consumer's leader. With no piece to hand, a slow disk is not the cause.
    if (const auto late = std::ranges::find_if(feeds_, is_overdue); !message && late != feeds_.end()) {
        message = broker_.next_overdue();
        if (!message)
            throw broker_.failure(fmt::format("fetch for {}", late->second.manager), "there is no answer");
    }
    if (!message) return {};
    if (!message->reply().empty()) return take_piece(*message);
    take_status(*message);
    for (auto& feed : feeds_)
        if (is_overdue(feed)) end_request(feed.second);
    return {};
}

void Downlink::take_status(const BrokerMessage& status) {
    const std::string_view tag = status.subject().substr(status.subject().rfind('.') + 1);
    const auto found = std::ranges::find_if(
        feeds_, [&](const auto& each) { return each.second.request && each.second.request->tag == tag; });
    if (found == feeds_.end()) return;
    Feed& feed = found->second;
    const bool fed = feed.request->brought_bytes > 0;
    if (status.header("Status") == request_expired) {
        feed.drained = !fed;
    } else if (status.header("Description") == request_full) {
        feed.expects_large = feed.expects_large || !fed;
    } else {
        throw broker_.failure(fmt::format("fetch for {}", feed.manager),
                              printable(status.header("Description")));
    }
    end_request(feed);
}

Downlink::Haul Downlink::take_piece(const BrokerMessage& message) {
    // STREAM.MANAGER.LABEL
    const std::string_view rest = message.subject().substr(message.subject().find('.') + 1);
    const auto found = feeds_.find(rest.substr(0, rest.find('.')));
    if (found == feeds_.end() || found->second.full) {
        // It stays in the stream, and the request that brought it is over.
        if (found != feeds_.end()) found->second.request.reset();
        return {};
    }
    Feed& feed = found->second;
    feed.expects_large = message.payload().size() > usual_piece_size + piece_overhead;
    Haul haul;
    try {
        haul.files = receive_piece(home_, feed.manager, decode_piece(message.payload())) ? 1 : 0;
    } catch (const BadPiece& bad) {
        haul.discarded = fmt::format("discarded a message for {} from stream {}: {}", feed.manager,
                                     broker_.stream(), bad.what());
    }
    broker_.acknowledge(message);
    // A refusal comes on its own, later. The first acknowledgement waits to see whether there is one.
    if (!std::exchange(may_acknowledge_, true)) broker_.flush();
    haul.acknowledged = true;

    if (!feed.request) return haul;
    Request& asked = *feed.request;
    asked.brought_bytes += message.subject().size() + message.reply().size() + message.payload().size();
    asked.deadline = Clock::now() + linger_ + Broker::patience;
    if (--asked.awaited == 0 || asked.brought_bytes >= asked.allowed_bytes) end_request(feed);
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

#pragma once

#include <nats/nats.h>

#include <chrono>
#include <memory>
#include <optional>

#include "libqm/base/error.h"
#include "tools/qmrelay/settings.h"

namespace qm::cli {

template <auto Destroy>
struct NatsDeleter {
    void operator()(auto* object) const { Destroy(object); }
};
template <class T, auto Destroy>
using NatsOwned = std::unique_ptr<T, NatsDeleter<Destroy>>;

/// What a server has sent: a reply, a stream's message or a status.
class BrokerMessage {
public:
    explicit BrokerMessage(natsMsg* message) : message_(message) {}

    [[nodiscard]] std::string_view subject() const { return natsMsg_GetSubject(message_.get()); }
    [[nodiscard]] std::string_view payload() const;
    /// Where a stream's message is acknowledged. Empty for anything else.
    [[nodiscard]] std::string reply() const;
    /// Empty if it has no such header.
    [[nodiscard]] std::string_view header(const char* name) const;

private:
    NatsOwned<natsMsg, natsMsg_Destroy> message_;
};

/// The server does not let the relay acknowledge what it fetches, so that stays in the stream.
class AcknowledgementRefused : public Error {
public:
    using Error::Error;
};

/// One connection to one of the servers, with the relay's stream in place. Every failure throws Error, and is
/// cured by making a new Broker: that tries each server again, and reads the secrets afresh.
///
/// The client library waits for one consumer at a time, and reports on stored messages from its own threads.
/// So that one thread can keep many requests under way, they go through `ask`, and all answers through
/// `next`.
class Broker {
public:
    /// How long a server may take to answer over an idle link.
    static constexpr std::chrono::seconds patience{4};

    explicit Broker(const RelaySettings& settings);

    [[nodiscard]] const std::string& stream() const { return settings_.stream; }
    [[nodiscard]] const std::string& server() const { return server_; }
    /// The most that one message of the stream can hold.
    [[nodiscard]] std::uint64_t largest_payload() const { return largest_payload_; }
    /// How many more bytes the stream should be given now.
    [[nodiscard]] std::uint64_t room() const;
    /// Whether the stream has a message with this subject.
    [[nodiscard]] bool holds(const std::string& subject) const;
    /// Creates the consumer for a manager's messages, unless one exists that can deliver them.
    void provide_consumer(std::string_view manager) const;

    /// Publishes a request. What answers it has a subject that ends with a dot and `tag`.
    void ask(const std::string& subject, std::string_view payload, std::string_view tag) const;
    void acknowledge(const BrokerMessage& message) const;
    [[nodiscard]] std::optional<BrokerMessage> next(std::chrono::milliseconds wait) const;
    /// For an answer that is late: waits until all that is on the link has crossed it, in both directions. If
    /// there is still none, the link is not the cause.
    [[nodiscard]] std::optional<BrokerMessage> next_overdue() const;
    /// Returns once the server has all that was published, and has refused none of it.
    void flush() const;
    void check_connected() const;
    /// Throws if the server has refused anything on this connection.
    void check_permitted() const;
    /// "cannot ACTION on SERVER: CAUSE", with what the server last objected to.
    [[nodiscard]] Error failure(std::string_view action, std::string_view cause) const;

private:
    using StreamInfo = NatsOwned<jsStreamInfo, jsStreamInfo_Destroy>;

    void connect();
    [[nodiscard]] StreamInfo find_stream(const char* listed_subject = nullptr) const;
    [[nodiscard]] StreamInfo create_stream() const;
    void check(natsStatus status, std::string_view action) const;

    const RelaySettings& settings_;
    NatsOwned<natsConnection, natsConnection_Destroy> connection_;
    NatsOwned<jsCtx, jsCtx_Destroy> jetstream_;
    NatsOwned<natsSubscription, natsSubscription_Destroy> answers_;
    std::string server_;
    std::string inbox_;
    std::uint64_t largest_payload_ = 0;
};

/// A manager's name as one token of a subject, which is also its consumer's name.
std::string subject_token(std::string_view manager);

}  // namespace qm::cli

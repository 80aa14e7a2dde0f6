#pragma once

#include <map>

#include "libqm/manager/home.h"
#include "libqm/relay/pace.h"
#include "tools/qmrelay/broker.h"

namespace qm::cli {

/// Fetches what the stream holds for the managers of a home, present and future, into their spool folders.
/// A piece is acknowledged, which removes it from the stream, once it is written.
class Downlink {
public:
    struct Haul {
        std::uint64_t files = 0;
        /// Whether a piece was acknowledged, on a connection where the server allows that.
        bool acknowledged = false;
        /// Why a message that was no piece of a file was thrown away.
        std::optional<std::string> discarded;
    };

    enum class Mode {
        follow,
        /// Asks no more for a manager once it has had all there was, so that no request is left waiting.
        drain,
    };

    Downlink(const Broker& broker, Home home, Mode mode);

    /// Keeps a request under way for each manager, and deals with one answer, if it comes within a moment.
    Haul step();
    /// Whether the last request for each manager found nothing.
    [[nodiscard]] bool drained() const;
    /// Why nothing is being fetched for some manager.
    [[nodiscard]] std::optional<Error> hold() const;

private:
    using Clock = std::chrono::steady_clock;

    struct Request {
        /// Ends the subject of its statuses, which tells them from those of earlier requests.
        std::string tag;
        /// How many more messages it may bring.
        std::size_t awaited = 0;
        std::uint64_t allowed_bytes = 0;
        std::uint64_t brought_bytes = 0;
        Clock::time_point start;
        /// When it should have ended.
        Clock::time_point deadline;
    };
    struct Feed {
        std::string manager;
        std::optional<Request> request;
        Pace pace;
        /// Whether the next piece may be larger than usual.
        bool expects_large = true;
        bool drained = false;
        bool full = false;
    };

    void survey();
    void request(const std::string& token, Feed& feed);
    void end_request(Feed& feed) const;
    void take_status(const BrokerMessage& status);
    Haul take_piece(const BrokerMessage& message);

    const Broker& broker_;
    Home home_;
    Mode mode_;
    /// How long each request waits on the server, in case more comes.
    std::chrono::milliseconds linger_;
    /// By subject token.
    std::map<std::string, Feed, std::less<>> feeds_;
    Clock::time_point next_survey_;
    std::uint64_t requests_made_ = 0;
    bool may_acknowledge_ = false;
};

}  // namespace qm::cli

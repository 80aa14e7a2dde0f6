#pragma once

#include <map>

#include "libqm/manager/home.h"
#include "tools/qmrelay/broker.h"

namespace qm::cli {

/// Fetches what the stream holds for the managers of a home, present and future, into their spool folders.
/// A piece is acknowledged, which removes it from the stream, once it is written.
class Downlink {
public:
    struct Haul {
        std::uint64_t files = 0;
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

    struct Feed {
        std::string manager;
        /// How many more messages the request under way may bring.
        std::size_t awaited = 0;
        /// When that request should have ended.
        Clock::time_point deadline;
        /// Whether it has brought any.
        bool fed = false;
        bool drained = false;
        bool full = false;
    };

    void survey();
    void request(const std::string& token, Feed& feed) const;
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
};

}  // namespace qm::cli

#include "tools/qmrelay/relay.h"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "libqm/base/text.h"
#include "libqm/channels/follow.h"
#include "libqm/relay/heartbeat.h"
#include "tools/common/forwarding.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"
#include "tools/qmrelay/downlink.h"
#include "tools/qmrelay/uplink.h"

namespace qm::cli {
namespace {

using namespace std::chrono_literals;

/// A single run starts nothing new after this, so that it has ended before cron starts the next.
constexpr std::chrono::seconds longest_single_run{45};
constexpr std::chrono::milliseconds first_reconnect_pause{100};
constexpr std::chrono::milliseconds longest_reconnect_pause{2000};

/// How one direction of the relay fares. One thread carries files, and the main thread reports.
class Direction {
public:
    struct State {
        std::string server;
        std::uint64_t files = 0;
        /// Copies of an Error would share their text between the threads.
        std::optional<StoredError> trouble;
        std::optional<std::string> discarded;
    };

    void update(const std::function<void(State&)>& change) {
        const std::scoped_lock lock{mutex_};
        change(state_);
    }
    /// What was discarded is told only once.
    State read() {
        const std::scoped_lock lock{mutex_};
        State copy = state_;
        state_.discarded.reset();
        return copy;
    }

    /// Calls `work` with one connection after another, until a stop is requested.
    void keep_connected(const std::stop_token& stop, const RelaySettings& settings,
                        const std::function<void(const Broker&)>& work);

private:
    std::mutex mutex_;
    State state_;
};

void Direction::keep_connected(const std::stop_token& stop, const RelaySettings& settings,
                               const std::function<void(const Broker&)>& work) {
    std::condition_variable_any stopping;
    for (auto pause = first_reconnect_pause; !stop.stop_requested();) {
        try {
            const Broker broker{settings};
            work(broker);
            broker.flush();
        } catch (const std::exception&) {
            std::unique_lock lock{mutex_};
            const bool was_working = !std::exchange(state_.server, {}).empty();
            pause = was_working ? first_reconnect_pause : std::min(2 * pause, longest_reconnect_pause);
            state_.trouble = StoredError::of(current_error());
            stopping.wait_for(lock, stop, pause, [] { return false; });
        }
    }
}

std::optional<StoredError> stored(const std::optional<Error>& trouble) {
    return trouble ? std::optional{StoredError::of(*trouble)} : std::nullopt;
}

void keep_sending(const std::stop_token& stop, const Home& home, const RelaySettings& settings,
                  Direction& direction) {
    Outbox outbox{home};
    direction.keep_connected(stop, settings, [&](const Broker& broker) {
        while (!stop.stop_requested()) {
            const auto hold = send_outbox(broker, outbox, stop);
            direction.update([&](Direction::State& state) {
                state = {broker.server(), outbox.files_sent(), stored(hold)};
            });
            // Nothing tells of room in the stream, or of the first file for a new addressee.
            outbox.wait(250ms);
        }
    });
}

void keep_fetching(const std::stop_token& stop, const Home& home, const RelaySettings& settings,
                   Direction& direction) {
    // A new connection does not show that this is cured, until it has had something to acknowledge.
    std::optional<Error> refusal;
    direction.keep_connected(stop, settings, [&](const Broker& broker) {
        Downlink downlink{broker, home, Downlink::Mode::follow};
        while (!stop.stop_requested()) {
            Downlink::Haul haul;
            try {
                haul = downlink.step();
            } catch (const AcknowledgementRefused& refused) {
                refusal = refused;
                throw;
            }
            if (haul.acknowledged) refusal.reset();
            direction.update([&](Direction::State& state) {
                state.server = broker.server();
                state.files += haul.files;
                state.trouble = stored(refusal ? refusal : downlink.hold());
                if (haul.discarded) state.discarded = std::move(haul.discarded);
            });
        }
    });
}

/// Logs what has changed since the last report.
void log_change(const RelayReport& last, const RelayReport& now) {
    if (now.trouble && now.trouble != last.trouble)
        warn(fmt::format("{}\n{}", now.trouble->what, now.trouble->cure));
    if (!now.trouble && !now.server.empty() && (last.trouble || last.server != now.server))
        note(fmt::format("relaying through {}", now.server));
}

using Deadline = std::chrono::steady_clock::time_point;

/// Fetches what waits for the home's managers, and returns why any of it had to be left.
std::optional<Error> fetch_waiting(const Home& home, const Broker& broker, Deadline deadline,
                                   RelayReport& tally) {
    Downlink downlink{broker, home, Downlink::Mode::drain};
    std::optional<std::string> told;
    do {
        const Downlink::Haul haul = downlink.step();
        tally.received += haul.files;
        if (haul.discarded && std::exchange(told, haul.discarded) != haul.discarded) warn(*haul.discarded);
    } while (!downlink.drained() && Deadline::clock::now() < deadline);
    broker.flush();
    return downlink.hold();
}

bool carry_until_quiet(const Home& home, const RelaySettings& settings, RelayReport& tally) {
    const Deadline deadline = Deadline::clock::now() + longest_single_run;
    const Broker up{settings}, down{settings};
    tally.server = up.server();
    Outbox outbox{home};
    NewWarnings warnings;
    for (;;) {
        const std::uint64_t before = tally.sent + tally.received;
        const auto fetching_hold = fetch_waiting(home, down, deadline, tally);
        const ForwardReport round = run_channels(home, home.managers(), Timers::respected);
        warnings.warn_about(round);
        const auto sending_hold = send_outbox(up, outbox);
        tally.sent = outbox.files_sent();
        if (tally.sent + tally.received != before && Deadline::clock::now() < deadline) continue;
        if (const auto& hold = sending_hold ? sending_hold : fetching_hold) throw Error{*hold};
        return !round.stalls.empty();
    }
}

}  // namespace

bool relay_once(const Home& home, const RelaySettings& settings) {
    Heartbeat heartbeat{home};
    RelayReport tally;
    try {
        const bool stalled = carry_until_quiet(home, settings, tally);
        heartbeat.record(tally);
        if (is_terminal(Stream::error))
            note(fmt::format("sent {}, received {}", counted(tally.sent, "file"), tally.received));
        return stalled;
    } catch (const std::exception&) {
        tally.trouble = StoredError::of(current_error());
        heartbeat.record(tally);
        throw;
    }
}

void relay_until_interrupted(const Home& home, const RelaySettings& settings) {
    Heartbeat heartbeat{home};
    catch_interrupts();
    Direction up, down;
    // Only this thread opens a store or prints.
    std::jthread sender{[&](const std::stop_token& stop) { keep_sending(stop, home, settings, up); }};
    std::jthread fetcher{[&](const std::stop_token& stop) { keep_fetching(stop, home, settings, down); }};

    NewWarnings warnings;
    RelayReport last;
    follow_channels(home, {}, [&](const ForwardReport& round) {
        warnings.warn_about(round);
        const Direction::State sending = up.read(), fetching = down.read();
        if (fetching.discarded) warn(*fetching.discarded);
        RelayReport now{sending.server.empty() ? "" : fetching.server, sending.files, fetching.files};
        now.trouble = sending.trouble ? sending.trouble : fetching.trouble;
        log_change(last, now);
        heartbeat.beat(now);
        last = std::move(now);
        return !interrupted();
    });
    sender.request_stop();
    fetcher.request_stop();
    heartbeat.record(last);
}

}  // namespace qm::cli

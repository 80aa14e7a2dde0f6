#pragma once

#include <optional>

#include "libqm/manager/home.h"
#include "libqm/transport/packet.h"
#include "storage/files/lock.h"

// How a relay tells other commands that it is alive, and how it fares.

namespace qm {

/// Where a relay keeps its own files.
storage::Path relay_folder(const Home& home);

struct RelayReport {
    /// The server that it is connected to, if any.
    std::string server;
    /// Spool files, since it started.
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    std::optional<StoredError> trouble;
    Time time;

    static void fields(auto& field) {
        field(1, &RelayReport::server);
        field(2, &RelayReport::sent);
        field(3, &RelayReport::received);
        field(4, &RelayReport::trouble);
        field(5, &RelayReport::time);
    }
};

/// The right to be a home's relay, for as long as this lives.
class Heartbeat {
public:
    /// Throws Error if the home has no managers, or another relay is running in it.
    explicit Heartbeat(const Home& home);

    /// Records the report if its server or trouble is new, or the last one is some seconds old.
    void beat(const RelayReport& report);
    /// Records it in any case.
    void record(RelayReport report);

private:
    storage::Path folder_;
    storage::RangeLock lock_;
    RelayReport last_;
};

enum class RelayState { starting, running, retrying, silent, stopped };
std::string_view to_string(RelayState state);

struct RelayStatus {
    RelayState state = RelayState::stopped;
    RelayReport report;
};

/// Nothing if no relay has ever run in the home.
std::optional<RelayStatus> relay_status(const Home& home);

}  // namespace qm

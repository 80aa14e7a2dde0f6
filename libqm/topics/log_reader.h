#pragma once

#include <memory>

#include "libqm/delivery/log_start.h"
#include "libqm/messages/browse.h"

namespace qm {

struct LogReading {
    Selection selection;
    LogStart start;
    Bodies bodies = Bodies::wanted;
    /// Waits for further publications, until the selection's limit is reached.
    bool follow = false;
    /// Called with the first and last offsets of any stretch that retention took before it could be read.
    std::function<void(std::int64_t, std::int64_t)> on_gap;
};

/// Reads a topic's log in order of offset, as `Browser` reads a queue. It passes over messages that have
/// expired, and holds no lock between calls.
class LogReader {
public:
    /// `topic` is a defined topic's string or name, or a string beneath one, which picks out its part of the
    /// nearest log. Throws Error (2085) if no log covers it.
    LogReader(Manager& manager, std::string_view topic, LogReading reading);
    ~LogReader();

    /// The next messages; empty at the end.
    Chunk next();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace qm

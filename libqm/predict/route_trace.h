#pragma once

#include <optional>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/manager/manager.h"
#include "storage/model/descriptor.h"

// Where a put would go. It asks the code that puts and channels use, and changes nothing.

namespace qm {

/// One thing that would happen to the message, or one choice that was weighed.
struct TraceEvent {
    enum class Kind {
        open,       ///< A manager resolves an address.
        step,       ///< A definition on the way.
        candidate,  ///< A cluster instance that may be chosen.
        ruled_out,  ///< One that may not.
        channel,
        warning,  ///< Something is amiss, and the message goes another way.
        // Each way ends in one of these.
        delivered,
        repeated,    ///< It goes on as an earlier way did.
        unverified,  ///< It reaches a manager that cannot be read from here.
        refused,     ///< The put fails.
        stalls,
        dead_lettered,
    };

    Kind kind = Kind::step;
    /// How many forks lie before it.
    std::size_t level = 0;
    /// Where it happens.
    std::string manager;
    /// The queue or channel concerned. At an ending, it is the queue that holds the message.
    std::string object;
    std::string text;
    /// Whether it lies on the way that the very next message takes.
    bool next = true;
    std::optional<Error> cause;
    /// For a channel: the queue from which it takes the message.
    std::string transmission_queue;

    [[nodiscard]] bool ends() const { return kind >= Kind::delivered; }
    [[nodiscard]] bool breaks() const { return kind >= Kind::refused; }
};
/// The name of the enumerator.
std::string_view to_string(TraceEvent::Kind kind);

/// Follows every way that a message of `length` bytes may take, depth first.
std::vector<TraceEvent> trace_route(Manager& manager, const Address& address, std::size_t length = 0);

}  // namespace qm

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/state/stored_error.h"
#include "storage/model/time.h"

// A requester channel calls the manager that has the sending end, and asks it to start that.

namespace qm {

class Transaction;

/// The state of a started requester, named after its channel.
struct Call {
    static constexpr std::string_view record_kind = "call";

    /// The values are stored.
    enum class State { unsent, unanswered, failed, accepted };

    std::string channel;
    Time started;
    State state = State::unsent;
    /// The manager that was called, and when.
    std::string peer;
    Time last_try;
    std::optional<StoredError> trouble;

    bool operator==(const Call&) const = default;
    static void fields(auto& field) {
        field(1, &Call::channel);
        field(2, &Call::started);
        field(3, &Call::state);
        field(4, &Call::peer);
        field(5, &Call::last_try);
        field(6, &Call::trouble);
    }
};

/// Whether the call still needs an answer. Messages are one too, as the sending end may be started by hand.
bool is_open(Transaction& tx, const Call& call);
std::vector<Call> open_calls(Transaction& tx);

/// The manager to which a server channel sends, because its requester called. Named after the channel.
struct Caller {
    static constexpr std::string_view record_kind = "caller";

    std::string manager;

    static void fields(auto& field) { field(1, &Caller::manager); }
};

}  // namespace qm

#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "libqm/queues/selection.h"

// What an operator asks of a reroute. Jobs and templates store these, so the enums' values are fixed.

namespace qm {

/// Where each message's destination comes from.
enum class Aim {
    given,     ///< `RerouteOptions::to`.
    original,  ///< Its dead-letter or transmission header.
    sender,    ///< Its reply-to queue and manager.
};

/// Which headers come off.
enum class Strip { all, xqh, dlh, none };
inline constexpr std::array strip_words{"all", "xqh", "dlh", "none"};

/// How far to look for a queue whose manager is not named.
enum class Scope { any, cluster, local };
inline constexpr std::array scope_words{"any", "cluster", "local"};

/// The objects that a reroute may alter to make a route.
struct Borrowable {
    std::string remote_queue;
    std::string channel;
    std::string transmission_queue;
    /// The channel's CONNAME. Empty: the destination's manager.
    std::string connection;

    [[nodiscard]] bool complete() const {
        return !remote_queue.empty() && !channel.empty() && !transmission_queue.empty();
    }
    bool operator==(const Borrowable&) const = default;
    static void fields(auto& field) {
        field(1, &Borrowable::remote_queue);
        field(2, &Borrowable::channel);
        field(3, &Borrowable::transmission_queue);
        field(4, &Borrowable::connection);
    }
};

struct RerouteOptions {
    Aim aim = Aim::given;
    /// With another aim, it takes the messages that name no place.
    std::optional<Address> to;
    Strip strip = Strip::all;
    Scope scope = Scope::any;
    bool copy = false;
    /// Lets messages whose headers name different destinations go to `to` together.
    bool merge = false;
    bool keep_definitions = false;
    /// 0 is as fast as it goes.
    std::uint64_t messages_an_hour = 0;
    Borrowable objects;

    /// Messages a second.
    [[nodiscard]] double rate() const { return static_cast<double>(messages_an_hour) / 3600; }
    void set_rate(double rate) { messages_an_hour = rate > 0 ? std::max(std::llround(rate * 3600), 1LL) : 0; }
    static void fields(auto& field) {
        field(1, &RerouteOptions::aim);
        field(2, &RerouteOptions::to);
        field(3, &RerouteOptions::strip);
        field(4, &RerouteOptions::scope);
        field(5, &RerouteOptions::copy);
        field(6, &RerouteOptions::merge);
        field(7, &RerouteOptions::keep_definitions);
        field(8, &RerouteOptions::messages_an_hour);
        field(9, &RerouteOptions::objects);
    }
};

/// A selection that can be stored. It leaves out a range and a command's own tests.
struct StoredSelection : Selection {
    /// These stand for `ids`, as the codec cannot tell an empty list from none.
    bool by_id = false;
    std::vector<MessageId> id_list;

    static StoredSelection of(const Selection& selection) {
        StoredSelection stored{selection, selection.ids.has_value()};
        if (stored.by_id) stored.id_list = *std::exchange(stored.ids, std::nullopt);
        return stored;
    }
    [[nodiscard]] Selection restored() const {
        Selection selection = static_cast<const Selection&>(*this);
        if (by_id) selection.ids = id_list;
        return selection;
    }

    static void fields(auto& field) {
        field(1, &StoredSelection::by_id);
        field(2, &StoredSelection::id_list);
        field(3, &StoredSelection::correl_id);
        field(4, &StoredSelection::contains);
        field(5, &StoredSelection::match);
        field(6, &StoredSelection::properties);
        field(7, &StoredSelection::older_than);
        field(8, &StoredSelection::newer_than);
        field(9, &StoredSelection::reasons);
        field(10, &StoredSelection::destinations);
        field(11, &StoredSelection::limit);
        field(12, &StoredSelection::where);
        field(13, &StoredSelection::before);
        field(14, &StoredSelection::since);
        field(15, &StoredSelection::ages_from_failure);
    }
};

struct RerouteRequest {
    std::string queue;
    Selection selection;
    RerouteOptions options;
};

}  // namespace qm

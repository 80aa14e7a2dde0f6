#include "tools/qmrelay/uplink.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/json.h"
#include "libqm/base/text.h"

namespace qm::cli {
namespace {

/// So little is published without asking for room first, which would double the delay of a single message.
constexpr std::uint64_t unmetered_bytes = 16 << 10;
/// What a server stores beside a payload, at most.
constexpr std::uint64_t stored_overhead = 160;

Error held_back(const Broker& broker, std::string_view cause) {
    return {Exit::try_later, fmt::format("stream {} takes no more: {}", broker.stream(), cause),
            "Files wait in the spool. Check that every host's relay is running, or enlarge the stream."};
}

std::string piece_subject(const Broker& broker, std::string_view addressee, std::string_view label) {
    return fmt::format("{}.{}.{}", broker.stream(), subject_token(addressee), label);
}

/// How many of the pieces, from the first, the stream has room for.
std::size_t pieces_that_fit(const Broker& broker, std::span<const OutgoingPiece> pieces) {
    std::vector<std::uint64_t> totals;
    for (const OutgoingPiece& piece : pieces)
        totals.push_back((totals.empty() ? 0 : totals.back()) + piece.payload.size() + stored_overhead);
    if (totals.back() <= unmetered_bytes) return pieces.size();
    const std::uint64_t room = std::max(broker.room(), unmetered_bytes);
    return static_cast<std::size_t>(std::ranges::upper_bound(totals, room) - totals.begin());
}

/// Why a publication was not stored, by the server's answer to it.
std::optional<std::string> refusal_in(std::string_view answer) {
    const rapidjson::Document json = parse_json(answer);
    if (!json.IsObject()) return "its answer is not JetStream's";
    if (json.HasMember("seq") && !json.HasMember("error")) return std::nullopt;
    return printable(json_text_at(json, "/error/description").value_or("it gave no reason"));
}

/// Publishes them all before it waits for any answer. Returns how many, from the first, were stored.
std::size_t publish_pieces(const Broker& broker, std::span<const OutgoingPiece> pieces,
                           std::optional<Error>& hold) {
    for (std::size_t index = 0; const OutgoingPiece& piece : pieces)
        broker.ask(piece_subject(broker, piece.addressee, piece.label), piece.payload,
                   std::to_string(index++));
    std::vector<bool> stored(pieces.size());
    for (std::size_t awaited = pieces.size(); awaited > 0; --awaited) {
        auto answer = broker.next(Broker::patience);
        if (!answer) answer = broker.next_overdue();
        if (!answer) throw broker.failure("send", "the stream does not answer");
        const auto tag = parse_integer(answer->subject().substr(answer->subject().rfind('.') + 1));
        const auto index = static_cast<std::size_t>(tag.value_or(-1));
        if (index >= stored.size()) throw broker.failure("send", "an answer belongs to no request");
        const auto refusal = refusal_in(answer->payload());
        stored[index] = !refusal;
        if (refusal) hold = held_back(broker, *refusal);
    }
    return static_cast<std::size_t>(std::find(stored.begin(), stored.end(), false) - stored.begin());
}

}  // namespace

std::optional<Error> send_outbox(const Broker& broker, Outbox& outbox, const std::stop_token& stop) {
    broker.check_connected();
    if (broker.largest_payload() < smallest_piece_size + piece_overhead)
        throw Error{Exit::refused,
                    fmt::format("stream {} takes messages of only {} bytes", broker.stream(),
                                broker.largest_payload()),
                    "Raise the server's max_payload and the stream's largest message to 2 KB or more."};
    std::optional<Error> hold;
    const auto post = [&](std::span<const OutgoingPiece> pieces) -> std::size_t {
        if (stop.stop_requested()) return 0;
        const std::size_t fitting = pieces_that_fit(broker, pieces);
        if (fitting < pieces.size()) hold = held_back(broker, "it is full");
        return publish_pieces(broker, pieces.first(fitting), hold);
    };
    const auto holds = [&](std::string_view addressee, std::string_view label) {
        return broker.holds(piece_subject(broker, addressee, label));
    };
    outbox.send(std::min(usual_piece_size, broker.largest_payload() - piece_overhead), post, holds);
    return hold;
}

}  // namespace qm::cli

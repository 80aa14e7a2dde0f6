#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace qm {

class Transaction;

/// The transmission queues that may hold messages, so that a put need not read every channel. A few idle ones
/// stay on it, so that steady traffic does not rewrite it. Without one, any channel may have work.
struct Agenda {
    static constexpr std::string_view record_kind = "agenda";

    /// Sorted.
    std::vector<std::string> queues;

    static void fields(auto& field) { field(1, &Agenda::queues); }
};

/// A damaged one counts as none.
std::optional<Agenda> find_agenda(Transaction& tx);
void add_to_agenda(Transaction& tx, const std::string& queue);
/// `busy` has every transmission queue whose channel has messages waiting or in flight.
void renew_agenda(Transaction& tx, std::vector<std::string> busy);
/// For a change to a channel's definition.
void drop_agenda(Transaction& tx);

}  // namespace qm

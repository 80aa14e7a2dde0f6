#include "libqm/state/link.h"

#include <fmt/format.h>

namespace qm {

void Receipt::add_dead_letters(const DeadRun& run) {
    constexpr std::size_t max_runs = 128;
    if (!dead_runs.empty() && dead_runs.back().last + 1 == run.first &&
        dead_runs.back().reason == run.reason) {
        dead_runs.back().last = run.last;
        return;
    }
    dead_runs.push_back(run);
    if (dead_runs.size() <= max_runs) return;
    dead_runs[1].first = dead_runs[0].first;
    dead_runs.erase(dead_runs.begin());
}

void Outbound::set_trouble(const std::optional<Error>& cause) {
    trouble = cause ? std::optional{StoredError::of(*cause)} : std::nullopt;
    refused = false;
    paused = false;
}

Outbound load_outbound(Transaction& tx, std::string_view channel) {
    return tx.find<Outbound>(channel).value_or(Outbound{.channel = std::string{channel}});
}

void save_outbound(Transaction& tx, const Outbound& link) {
    if (load_outbound(tx, link.channel) != link) tx.save(link.channel, link);
}

std::string inbound_name(std::string_view channel, const Key& sender) {
    return fmt::format("{} {:02x}", channel, fmt::join(sender, ""));
}

}  // namespace qm

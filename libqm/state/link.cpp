#include "libqm/state/link.h"

#include <fmt/format.h>

namespace qm {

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

#include "libqm/transport/former_keys.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/transport/outbound.h"

namespace qm {
namespace {

/// A peer may sleep through this many rotations.
constexpr std::size_t max_former_keys = 16;

struct FormerKeys {
    static constexpr std::string_view record_kind = "former-keys";

    std::vector<Key> keys;

    static void fields(auto& field) { field(1, &FormerKeys::keys); }
};

/// Named after a channel: the last epoch that had messages in flight when this manager rotated its key.
struct RotatedEpoch {
    static constexpr std::string_view record_kind = "rotated-epoch";

    std::uint64_t epoch = 0;

    static void fields(auto& field) { field(1, &RotatedEpoch::epoch); }
};

}  // namespace

std::vector<Key> former_keys(Transaction& tx) {
    return tx.find<FormerKeys>("").value_or(FormerKeys{}).keys;
}

void add_former_key(Transaction& tx, const Key& key) {
    FormerKeys former{former_keys(tx)};
    former.keys.insert(former.keys.begin(), key);
    if (former.keys.size() > max_former_keys) former.keys.pop_back();
    tx.save("", former);
}

Inbound load_inbound(Transaction& tx, const Envelope& envelope, const Key& sender) {
    const std::string name = inbound_name(envelope.channel, sender);
    if (auto link = tx.find<Inbound>(name)) return std::move(*link);
    for (const Key& former : envelope.former_keys) {
        auto link = tx.find<Inbound>(inbound_name(envelope.channel, former));
        if (!link || link->peer != envelope.from) continue;
        tx.erase<Inbound>(inbound_name(envelope.channel, former));
        tx.save(name, *link);
        return std::move(*link);
    }
    return {envelope.channel, envelope.from};
}

bool follow_new_key(Transaction& tx, Outbound& link, const Envelope& envelope, const Key& sender) {
    if (std::ranges::count(envelope.former_keys, link.peer_key) > 0) {
        link.peer_key = sender;
        link.new_peer_key.reset();
        return true;
    }
    if (link.new_peer_key != sender || envelope.epoch != link.epoch) return false;
    if (link.frees_if_peer_is_new) {
        release(tx, link);
        link.set_trouble(std::nullopt);
        tx.note_outgoing();
    } else {
        mark_diverged(
            tx, link,
            fmt::format("{} has a new key, as it was created anew, and it cannot say what became of the "
                        "messages in flight",
                        link.peer));
    }
    save_outbound(tx, link);
    return false;
}

void recall_for_rotation(Transaction& tx, Outbound& link) {
    tx.save(link.channel, RotatedEpoch{link.epoch});
    recall(tx, link);
}

bool stall_if_rotation_unheeded(Transaction& tx, Outbound& link, const Envelope& envelope) {
    if (envelope.follows_rotations || envelope.epoch != link.epoch || link.unacked.empty()) return false;
    const auto rotated = tx.find<RotatedEpoch>(link.channel);
    if (!rotated || rotated->epoch != link.epoch) return false;
    mark_diverged(
        tx, link,
        fmt::format("{} runs qmkit 0.1.0, so it cannot say what became of the messages that were in "
                    "flight when {} rotated its key",
                    link.peer, tx.manager_name()));
    save_outbound(tx, link);
    return true;
}

Error unexplained_key(const Outbound& link, std::string_view manager) {
    return {Reason::channel_config_error,
            fmt::format("{} has a new key, and has yet to say whether it has rotated it or was created anew",
                        link.peer),
            fmt::format("Let the spool files be carried both ways. If {} was created anew, go on, though "
                        "messages may arrive twice: {}",
                        link.peer, mqsc_line(manager, "RESET CHANNEL", link.channel))};
}

}  // namespace qm

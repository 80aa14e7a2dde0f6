#include "libqm/state/channel_mode.h"

#include <array>

#include "libqm/state/link.h"

namespace qm {
namespace {

struct ModeRecord {
    static constexpr std::string_view record_kind = "channel-mode";

    ChannelMode mode = ChannelMode::inactive;
    Time since;

    static void fields(auto& field) {
        field(1, &ModeRecord::mode);
        field(2, &ModeRecord::since);
    }
};

}  // namespace

std::string_view to_string(ChannelMode mode) {
    switch (mode) {
        case ChannelMode::inactive: return "INACTIVE";
        case ChannelMode::started: return "RUNNING";
        case ChannelMode::stopped: return "STOPPED";
    }
    return {};
}

ChannelMode channel_mode(Transaction& tx, std::string_view channel) {
    return tx.find<ModeRecord>(channel).value_or(ModeRecord{}).mode;
}

Time channel_mode_time(Transaction& tx, std::string_view channel) {
    return tx.find<ModeRecord>(channel).value_or(ModeRecord{}).since;
}

void set_channel_mode(Transaction& tx, std::string_view channel, ChannelMode mode) {
    tx.save(channel, ModeRecord{mode, tx.now()});
    if (mode == ChannelMode::started) tx.note_outgoing();
    // Trouble that was met while it ran is looked at afresh.
    if (Outbound link = load_outbound(tx, channel); link.trouble && !link.diverged && link.unacked.empty()) {
        link.set_trouble(std::nullopt);
        save_outbound(tx, link);
    }
}

void forget_channel_mode(Transaction& tx, std::string_view channel) {
    set_channel_mode(tx, channel, ChannelMode::inactive);
    tx.erase<ModeRecord>(channel);
}

std::string_view to_string(ChannelState state) {
    constexpr std::array<std::string_view, 6> words{"INACTIVE", "RUNNING", "PAUSED",
                                                    "RETRYING", "STOPPED", "REQUESTING"};
    return words.at(static_cast<std::size_t>(state));
}

}  // namespace qm

#include "tools/common/channel_table.h"

#include "libqm/objects/types.h"
#include "tools/common/preview.h"

namespace qm::cli {

std::vector<Table::Column> channel_columns(bool with_manager) {
    using enum Table::Align;
    using enum Table::Fit;
    return {{.heading = "QMGR", .optional = !with_manager},
            {"CHANNEL"},
            {"TYPE", left, false, spare},
            {"STATE", left, false, whole},
            {"PEER"},
            {"XMITQ", left, false, spare},
            {"BACKLOG", right},
            {"UNACKNOWLEDGED", right, false, whole, "UNACK"},
            {"OLDEST", right},
            {"MESSAGES", right, false, spare},
            {"EXPIRED", right, true, whole, "EXP"}};
}

std::vector<Table::Cell> channel_row(const std::string& manager, const ChannelStatus& channel,
                                     bool with_manager) {
    const bool sends = !channel.transmission_queue.empty();
    const Colour colour = channel.has_stalled()                    ? Colour::red
                          : channel.state == ChannelState::running ? Colour::green
                                                                   : Colour::none;
    return {with_manager ? manager : "",
            channel.channel,
            std::string{type_info(channel.type).word},
            {std::string{to_string(channel.state)}, colour},
            channel.peer,
            channel.transmission_queue,
            sends ? std::to_string(channel.backlog) : "",
            sends ? std::to_string(channel.unacknowledged) : "",
            age_text(channel.oldest),
            std::to_string(channel.messages),
            channel.expired > 0 ? std::to_string(channel.expired) : ""};
}

}  // namespace qm::cli

#include "libqm/jobs/flight.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "libqm/transport/outbound.h"

namespace qm {

void start_recall(Transaction& tx, std::string_view channel) {
    Outbound link = load_outbound(tx, channel);
    if (!link.recalling) recall(tx, link);
    save_outbound(tx, link);
}

bool has_met_refusal(const Outbound& link) {
    return link.trouble && (link.paused || link.diverged || link.unacked.empty());
}

std::string answer_awaited(const Outbound& link) {
    if (link.trouble) return fmt::format("{}\n{}", link.trouble->what, link.trouble->cure);
    if (link.unacked.empty()) return fmt::format("channel {} has yet to run", link.channel);
    return fmt::format("{} has yet to {} {}", link.peer,
                       link.recalling ? "answer the recall of" : "acknowledge",
                       counted(link.in_flight(), "message"));
}

}  // namespace qm

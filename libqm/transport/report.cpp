#include "libqm/transport/report.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/names.h"
#include "libqm/base/text.h"

namespace qm {

void ForwardReport::count(const DeadLettered& more) {
    add_to(dead_lettered, more);
    unacknowledged_dead[more.manager] += more.count;
}

void ForwardReport::hear_of(DeadLettered more) {
    std::uint64_t& known = unacknowledged_dead[more.manager];
    const std::uint64_t repeated = std::min(known, more.count);
    known -= repeated;
    more.count -= repeated;
    if (more.count > 0) add_to(dead_lettered, more);
}

std::vector<std::string> ForwardReport::warnings() const {
    std::vector<std::string> lines = set_aside;
    for (const DeadLettered& dead : dead_lettered)
        lines.push_back(
            fmt::format("{} dead-lettered {}, the last for {} ({})\nTo see why: qmdlq summary -m {}",
                        dead.manager, counted(dead.count, "message"), to_string(dead.destination),
                        to_string(dead.reason), shell_quoted(dead.manager)));
    for (const Stall& stall : stalls) {
        std::string what = fmt::format("the channels of {} could not all be run", stall.manager);
        if (!stall.transmission_queue.empty())
            what = fmt::format("transmission queue {} on {} holds {}", stall.transmission_queue,
                               stall.manager, counted(stall.waiting, "message"));
        if (!stall.channel.empty())
            what = fmt::format("channel {} on {} is stalled, with {} waiting", stall.channel, stall.manager,
                               counted(stall.waiting, "message"));
        if (!stall.task.empty())
            what = fmt::format("task {} on {} is stalled, with {} waiting", stall.task, stall.manager,
                               counted(stall.waiting, "message"));
        lines.push_back(fmt::format("{}: {}\n{}", what, stall.cause.summary(), stall.cause.cure()));
    }
    return lines;
}

}  // namespace qm

#include "libqm/manager/outgoing.h"

#include <algorithm>

namespace qm {

void add_to(std::vector<DeadLettered>& list, const DeadLettered& more) {
    const auto same = std::ranges::find_if(list, [&](const DeadLettered& known) {
        return known.manager == more.manager && known.reason == more.reason;
    });
    if (same == list.end()) return list.push_back(more);
    same->count += more.count;
    same->destination = more.destination;
}

}  // namespace qm

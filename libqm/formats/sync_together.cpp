#include "libqm/formats/sync_together.h"

#include <algorithm>
#include <list>

#include "libqm/base/background.h"

namespace qm {

void sync_together(std::size_t count, const std::function<void(std::size_t)>& sync_file) {
    constexpr std::size_t share = 8;
    const auto sync_share = [&](std::size_t first) {
        for (std::size_t i = first; i < std::min(first + share, count); ++i) sync_file(i);
    };
    std::list<Background> helpers;
    for (std::size_t first = share; first < count; first += share)
        helpers.emplace_back().start([&, first] { sync_share(first); });
    sync_share(0);
    for (Background& helper : helpers) helper.wait();
}

}  // namespace qm

#include "libqm/queues/passed_over.h"

#include <algorithm>
#include <utility>

namespace qm {
namespace {

/// One batch that falls due has its whole stretch read again, so a stretch is kept to a millisecond's work.
constexpr std::size_t max_stretch_batches = 1024;

}  // namespace

void PassedOver::begin_pass(Time now) {
    const bool clock_set_back = now < std::exchange(pass_began_, now);
    std::erase_if(stretches_,
                  [&](const auto& stretch) { return clock_set_back || stretch.second.until <= now; });
    last_.reset();
}

storage::Position PassedOver::skip(storage::Position position) {
    for (;;) {
        auto stretch = stretches_.upper_bound(position);
        if (stretch == stretches_.begin() || (--stretch)->second.end <= position) return position;
        position = stretch->second.end;
        join_to_last(stretch);
    }
}

void PassedOver::add(storage::Position start, storage::Position end, Time until) {
    join_to_last(stretches_.insert_or_assign(start, Stretch{end, until}).first);
}

/// Within one priority no message can ever arrive between two others, so the gap is covered too.
void PassedOver::join_to_last(Stretches::iterator stretch) {
    const auto& [start, next] = *stretch;
    if (last_ && *last_ < start && *last_ >> storage::arrival_bits == start >> storage::arrival_bits) {
        Stretch& last = stretches_.at(*last_);
        if (last.batches + next.batches <= max_stretch_batches) {
            last = {next.end, std::min(last.until, next.until), last.batches + next.batches};
            stretches_.erase(stretch);
            return;
        }
        last.end = start;
    }
    last_ = start;
}

Time PassedOver::next_look() const {
    Time first = Time::max();
    for (const auto& [start, stretch] : stretches_) first = std::min(first, stretch.until);
    return first;
}

}  // namespace qm

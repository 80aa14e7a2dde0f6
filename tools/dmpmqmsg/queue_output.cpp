#include "tools/dmpmqmsg/queue_output.h"

#include <algorithm>
#include <random>
#include <thread>

#include "libqm/base/text.h"
#include "tools/common/interrupt.h"

namespace qm::cli {

void Pacer::wait_for(Time put_time) {
    using enum DumpOptions::Delay::Kind;
    using namespace std::chrono;
    Duration pause = milliseconds{delay_.amount};
    if (delay_.kind == random) {
        std::random_device source;
        pause = Duration{std::uniform_int_distribution<Duration::rep>{0, pause.count()}(source)};
    } else if (delay_.kind == as_put) {
        const bool known = last_put_time_ != Time{} && put_time > last_put_time_;
        pause = known ? (put_time - last_put_time_) / 100 * delay_.amount : Duration{0};
        last_put_time_ = std::max(last_put_time_, put_time);
    }
    for (constexpr Duration step = 100ms; pause > Duration{0}; pause -= step) {
        throw_if_interrupted();
        std::this_thread::sleep_for(std::min(pause, step));
    }
}

QueueOutput::QueueOutput(const DumpOptions& options, Manager& manager)
    : options_(options),
      putter_(manager, parse_address(options.output_queue),
              {.atomic = options.all_or_nothing(),
               .application = "dmpmqmsg",
               .cancelled = interrupted,
               .are_moved = true}) {
    putter_.check_destination();
    if (options.delay) pacer_.emplace(*options.delay);
}

void QueueOutput::add(const Message& message, std::uint64_t index) {
    if (pacer_) pacer_->wait_for(message.descriptor.put_time);
    while (indexes_.size() > added_ - stored() + 1) indexes_.pop_front();
    if (!options_.all_or_nothing()) indexes_.push_back(index);
    ++added_;
    putter_.describe(message.descriptor, message.id);
    putter_.add(message.body);
    const std::uint64_t size = pacer_ ? 1 : options_.transaction_size.value_or(0);
    if (size == 0 || added_ % size != 0) return;
    putter_.flush();
}

std::uint64_t QueueOutput::first_unstored_index() const {
    if (indexes_.empty()) return 1;
    return added_ == stored() ? indexes_.back() + 1 : indexes_[indexes_.size() - (added_ - stored())];
}

}  // namespace qm::cli

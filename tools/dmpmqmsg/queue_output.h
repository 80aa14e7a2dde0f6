#pragma once

#include <deque>

#include "libqm/messages/put.h"
#include "tools/dmpmqmsg/options.h"

namespace qm::cli {

/// Waits between messages as -D asks.
class Pacer {
public:
    explicit Pacer(DumpOptions::Delay delay) : delay_(delay) {}

    /// Sleeps until a message that was first put at `put_time` is due, or an interrupt comes.
    void wait_for(Time put_time);

private:
    DumpOptions::Delay delay_;
    Time last_put_time_;
};

/// Puts messages on the output queue, in the transactions and at the pace that the options ask for.
class QueueOutput {
public:
    QueueOutput(const DumpOptions& options, Manager& manager);

    /// `index` is its place in the input.
    void add(const Message& message, std::uint64_t index);
    /// See `Putter::overlap`.
    void overlap(const std::function<void()>& gather) { putter_.overlap(gather); }
    /// Commits what has gathered, unless the load is all or nothing.
    void flush() { putter_.flush(); }
    void finish() { putter_.finish(); }
    [[nodiscard]] std::uint64_t stored() const { return putter_.stored(); }
    /// Where in the input to go on after a failure.
    [[nodiscard]] std::uint64_t first_unstored_index() const;

private:
    const DumpOptions& options_;
    Putter putter_;
    std::optional<Pacer> pacer_;
    std::uint64_t added_ = 0;
    /// The places of the messages that were added last, at least of all that are not yet stored.
    std::deque<std::uint64_t> indexes_;
};

}  // namespace qm::cli

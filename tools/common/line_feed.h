#pragma once

#include <deque>
#include <functional>

#include "libqm/messages/put.h"
#include "tools/common/input.h"
#include "tools/common/message_json_reader.h"

namespace qm::cli {

/// Puts one message for each line of an input. It commits whenever the input pauses, and before it throws
/// for a bad line, so that the messages before the fault are stored unless the put is atomic.
class LineFeed {
public:
    enum class EmptyLine { skipped, message, end };

    /// `after_pause` is called after the commit that a pause brings about.
    LineFeed(Putter& putter, LineReader lines, std::function<void()> after_pause);

    /// Each line is a body.
    void put_bodies(EmptyLine empty_line);
    /// Each line that is not blank is a message in JSON.
    void put_json(MessageJsonReader& reader);

    /// The line from which to go on after a failure: no message from it or after it is stored.
    [[nodiscard]] std::uint64_t first_unstored_line() const;

private:
    /// By the time that `messages` had been added, `lines` had been skipped in all.
    struct Skipped {
        std::uint64_t messages = 0;
        std::uint64_t lines = 0;
    };

    void skip_line();

    Putter& putter_;
    LineReader lines_;
    std::uint64_t added_ = 0;
    std::deque<Skipped> skipped_{{}};
};

}  // namespace qm::cli

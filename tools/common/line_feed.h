#pragma once

#include <deque>

#include "libqm/messages/put.h"
#include "tools/common/input.h"
#include "tools/common/json_records.h"
#include "tools/common/message_json_reader.h"
#include "tools/common/rescue.h"

namespace qm::cli {

/// Puts one message for each line or JSON object of an input. It commits whenever the input pauses, and
/// before it throws for a bad line, so that the messages before the fault are stored unless the put is
/// atomic.
class LineFeed {
public:
    enum class EmptyLine { skipped, message, end };

    /// For `PutOptions::commit_weight`: a copy is kept of what comes through a pipe, so less may gather.
    static std::size_t commit_weight();

    /// `after_pause` is called after the commit that a pause brings about.
    LineFeed(const Home& home, Putter& putter, LineReader lines, std::function<void()> after_pause);

    /// Each line is a body.
    void put_bodies(EmptyLine empty_line);
    /// Each object is a message. `on_read` sees each descriptor in turn.
    void put_json(MessageJsonReader& reader, const std::function<void(const Descriptor&)>& on_read);

    /// The line from which to go on after a failure: no message that begins after it is stored.
    [[nodiscard]] std::uint64_t first_unstored_line() const;
    /// If so, that line may also hold messages that are stored.
    [[nodiscard]] bool objects_share_lines() const { return objects_share_lines_; }
    /// After a failure: saves what has been read from a pipe and is not stored, and says how to put it with
    /// `command_line`. With `needs_whole`, that would pass off a part of the input as all of it.
    void rescue(std::string_view command_line, bool needs_whole = false);

private:
    /// The message with this number, from 0, begins on this line, and those after it on a line each.
    struct Start {
        std::uint64_t message = 0;
        std::uint64_t line = 1;
    };

    void next_starts_on(std::uint64_t line);
    void keep(std::string_view record, std::string_view ending = {});

    Home home_;
    Putter& putter_;
    LineReader lines_;
    std::optional<JsonRecords> objects_;
    std::optional<UnstoredInput> unstored_;
    std::uint64_t added_ = 0;
    bool objects_share_lines_ = false;
    std::deque<Start> starts_{{}};
};

}  // namespace qm::cli

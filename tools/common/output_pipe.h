#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "storage/model/time.h"

namespace qm::cli {

/// Standard output, where that is a pipe or a socket, written so that we learn what its reader has taken.
///
/// The kernel tells only how much is still unread. A reader that stops early, as `head` does, has swallowed
/// a buffer and never comes back. So the last line of a piece is held back until the pipe is empty: a reader
/// that comes back for it has used all the rest.
///
/// Each call that waits throws Error if the reader has gone (I/O error), if it has read nothing at all for
/// QM_PIPE_WAIT (try later), or if it does not catch up soon after `interrupted()` (partly done).
class OutputPipe {
public:
    /// Nothing if standard output is of another kind.
    static std::optional<OutputPipe> open();

    /// Keeps other commands that share the pipe from writing into the piece, until `end_piece`.
    void begin_piece();
    void end_piece() const;
    /// Waits for the pipe to empty, and writes all but the last line.
    void send(std::string_view bytes);
    /// What has been sent ends with a whole message, so an interrupt may end the output here.
    void mark_whole() { whole_ = true; }
    /// Returns once the reader has taken everything that was sent.
    void confirm();

    /// How much is worth sending at once. So much never makes a write block.
    [[nodiscard]] std::size_t portion() const;
    [[nodiscard]] bool reader_has_gone() const;

private:
    explicit OutputPipe(bool is_socket);

    void widen();
    void write_held_and(std::string_view bytes);
    void end_message_if_possible();
    void wait_until_empty();
    [[nodiscard]] bool is_empty();

    bool is_socket_;
    Duration patience_;
    std::size_t capacity_;
    bool widened_ = false;
    std::string held_;
    bool whole_ = true;
    /// How much was unread when we last knew, and how often that has fallen.
    std::size_t unread_;
    std::uint64_t reads_seen_ = 0;
};

}  // namespace qm::cli

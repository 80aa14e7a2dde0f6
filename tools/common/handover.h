#pragma once

#include <functional>

#include "libqm/messages/get.h"
#include "tools/common/output_pipe.h"

namespace qm::cli {

/// Prints a getter's messages on standard output, and removes each only once it is safe there: synced to a
/// file, or taken by the reader of a pipe. A pipe gets about as many at once as its reader takes in a tenth
/// of a second, so a slow reader frees room as it goes, and leaves the rest to other consumers.
class Handover {
public:
    /// `like_last` says that the message has the descriptor of the one that was printed before it.
    using Print = std::function<void(const Message&, bool like_last)>;
    /// Sees each chunk first. False leaves it on the queue, and ends the run.
    using Accept = std::function<bool(const Chunk&)>;

    /// Completes the options for the getter, which must not outlive this, and starts to catch interrupts.
    [[nodiscard]] GetOptions prepare(GetOptions options);

    /// Runs until the getter has no more, or `interrupted()`. If the output fails, it says how many messages
    /// stay, and throws.
    void drain(Getter& getter, const Print& print, const Accept& accept = {});

    /// How many messages have been handed over.
    [[nodiscard]] std::uint64_t count() const { return count_; }

private:
    Delivered to_pipe(const Chunk& chunk, const Print& print);

    std::optional<OutputPipe> pipe_ = OutputPipe::open();
    std::uint64_t at_once_ = UINT64_MAX;
    bool follows_ = false;
    bool reader_has_gone_ = false;
    std::uint64_t count_ = 0;
};

}  // namespace qm::cli

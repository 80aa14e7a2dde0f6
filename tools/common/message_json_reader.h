#pragma once

#include <memory>
#include <span>

#include "libqm/queues/message.h"

namespace qm::cli {

/// Reads the JSON that `MessageJsonWriter` prints. Only the body is required.
class MessageJsonReader {
public:
    /// `id` and `defaults` stand in for the members that a line leaves out.
    MessageJsonReader(const MessageId& id, Descriptor defaults);
    ~MessageJsonReader();

    /// Parses one object in place; a NUL must follow `line`. The result is valid until the next call, and
    /// while the line is. Throws Error (refused), after which the reader must not be used again.
    Message read(std::span<char> line);

    /// The longest line that can hold a body of this length, were every byte escaped.
    static constexpr std::size_t longest_line(std::size_t body) {
        return 6 * (body + max_property_bytes) + (1 << 20);
    }

private:
    class Handler;
    std::unique_ptr<Handler> handler_;
};

}  // namespace qm::cli

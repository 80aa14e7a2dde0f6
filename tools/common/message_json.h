#pragma once

#include <functional>
#include <string>

#include "libqm/queues/message.h"
#include "tools/common/json.h"

namespace qm::cli {

/// Prints messages as JSON, one to a line.
class MessageJsonWriter {
public:
    /// Adds a command's own members.
    using Extra = std::function<void(JsonLine&, const Message&)>;

    void print(const Chunk& chunk, const Extra& extra = {});
    void print(const Message& message, const Extra& extra = {});

private:
    void describe(const Descriptor& descriptor);
    void print_described(const Message& message, const Extra& extra);

    JsonLine line_;
    JsonLine described_;  // the members that come from the descriptor, which a batch shares
};

}  // namespace qm::cli

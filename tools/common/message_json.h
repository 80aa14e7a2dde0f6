#pragma once

#include <functional>
#include <string>

#include "libqm/queues/message.h"
#include "tools/common/json.h"

namespace qm::cli {

/// Adds "properties", and "property_types" for those whose JSON values do not tell their types.
void add_properties(JsonLine& json, const std::vector<Property>& properties);

/// Prints messages as JSON, one to a line.
class MessageJsonWriter {
public:
    /// Adds a command's own members.
    using Extra = std::function<void(JsonLine&, const Message&)>;

    void print(const Chunk& chunk, const Extra& extra = {});
    void print(const Message& message, const Extra& extra = {});
    /// For a message with the same descriptor as the last one printed.
    void print_like_last(const Message& message) { print_described(message, {}); }

private:
    void describe(const Descriptor& descriptor);
    void print_described(const Message& message, const Extra& extra);

    JsonLine line_;
    JsonLine described_;  // the members that come from the descriptor, which a batch shares
};

}  // namespace qm::cli

#pragma once

#include <optional>

#include "storage/model/descriptor.h"
#include "tools/common/command.h"

namespace qm::cli {

/// The options that describe the messages being put. It must outlive the parse.
class DescriptorOptions {
public:
    void add_to(Command& command);

    [[nodiscard]] const Descriptor& descriptor() const { return descriptor_; }
    /// Empty unless the user chose one.
    [[nodiscard]] const MessageId& id() const { return id_; }
    [[nodiscard]] std::optional<Duration> lifetime() const { return lifetime_; }
    /// Empty unless the messages are to be a group.
    [[nodiscard]] const MessageId& group_id() const { return group_id_; }

private:
    Descriptor descriptor_;
    MessageId id_, group_id_;
    std::optional<Duration> lifetime_;
};

}  // namespace qm::cli

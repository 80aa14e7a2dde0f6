#pragma once

#include <optional>
#include <set>

#include "libqm/queues/selection.h"
#include "storage/model/batch.h"

namespace qm {

/// A consumer that takes no more messages than it names ids takes one for each, though ids may repeat. For
/// any other selection, this does nothing.
class OnePerId {
public:
    OnePerId() = default;
    explicit OnePerId(const Selection& selection);

    /// Drops the messages whose ids have been had.
    void drop_had(storage::Batch& batch) const;
    void note_had(const storage::Batch& batch);
    void forget(const storage::Batch& batch);

private:
    std::optional<std::set<MessageId>> had_;
};

}  // namespace qm

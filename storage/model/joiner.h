#pragma once

#include <optional>

#include "storage/model/batch.h"

namespace qm::storage {

/// Makes one batch of messages whose descriptors differ only in their own parts: the correlation id, the
/// properties, the reply address and who put them. Those parts are stored once, beside the bodies, so a copy
/// of the batch costs the same however many messages it has. See `Batch::is_joined`.
class Joiner {
public:
    /// The batch will have at most `most` messages, unless the first that is added has more.
    explicit Joiner(std::size_t most) : most_(most) {}

    [[nodiscard]] bool empty() const { return !first_; }
    /// Returns false, and changes nothing, if the batch cannot follow those before it. The first is always
    /// taken. Only loaded batches with consecutive ids are joined, and none for which `may_join` is false.
    bool add(const Batch& batch, bool may_join = true);
    /// All that has been added, which must be something. Where joining would save nothing, it is the lone
    /// batch.
    Batch take();

private:
    bool gather(const Batch& batch);

    std::size_t most_;
    std::optional<Batch> first_;
    std::size_t batches_ = 0;
    Descriptor shared_;
    Block bodies_, own_parts_;
    bool has_correl_ids_ = false;
};

}  // namespace qm::storage

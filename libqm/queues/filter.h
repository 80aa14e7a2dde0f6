#pragma once

#include "libqm/manager/transaction.h"
#include "libqm/queues/id_set.h"
#include "libqm/queues/pattern.h"
#include "libqm/queues/selection.h"
#include "libqm/selector/selector.h"

namespace qm {

/// Whether a header's destination is one that `Selection::destinations` asks for.
bool is_selected_by(const Address& destination, const std::vector<Address>& wanted);

/// Which of the batch's messages a selector is true of. It is judged once, unless it names their ids or their
/// bodies start with an MQRFH2, whose properties count too.
storage::Bitmap selected_by(Transaction& tx, const Selector& selector, Batch& batch);

/// A selection's tests, made ready to apply. Its range and limit belong to `Scan`.
class Filter {
public:
    /// Throws Error (usage) for a malformed regular expression or selector.
    explicit Filter(Selection selection);

    [[nodiscard]] const Selection& selection() const { return selection_; }
    /// Drops the messages that do not match. It reads bodies only if a test needs them.
    void apply(Transaction& tx, Batch& batch) const;

private:
    [[nodiscard]] bool passes(const Descriptor& descriptor, Time now) const;
    [[nodiscard]] bool passes(const Message& message) const;

    Selection selection_;
    IdSet ids_;
    std::vector<Pattern> patterns_;
    std::vector<Selector> selectors_;
};

}  // namespace qm

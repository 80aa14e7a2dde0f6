#include "libqm/queues/one_per_id.h"

namespace qm {

OnePerId::OnePerId(const Selection& selection) {
    if (selection.ids && selection.limit && *selection.limit <= selection.ids->size()) had_.emplace();
}

void OnePerId::drop_had(storage::Batch& batch) const {
    if (!had_) return;
    storage::Bitmap repeats;
    for (const storage::Slot slot : batch.slots())
        if (had_->contains(batch.id(slot))) repeats.add(slot);
    batch.drop(repeats);
}

void OnePerId::note_had(const storage::Batch& batch) {
    if (!had_) return;
    for (const storage::Slot slot : batch.slots()) had_->insert(batch.id(slot));
}

void OnePerId::forget(const storage::Batch& batch) {
    if (!had_) return;
    for (const storage::Slot slot : batch.slots()) had_->erase(batch.id(slot));
}

}  // namespace qm

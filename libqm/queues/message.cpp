#include "libqm/queues/message.h"

#include "libqm/queues/batches.h"

namespace qm {

Chunk::Chunk() = default;
Chunk::Chunk(Batches batches) : batches_(std::make_unique<Batches>(std::move(batches))) {}
Chunk::Chunk(Chunk&& other) noexcept = default;
Chunk& Chunk::operator=(Chunk&& other) noexcept = default;
Chunk::~Chunk() = default;

const Batches& Chunk::batches() const {
    static const Batches none;
    return batches_ ? *batches_ : none;
}

Batches& Chunk::batches() {
    if (!batches_) batches_ = std::make_unique<Batches>();
    return *batches_;
}

bool Chunk::empty() const {
    return batches().empty();
}

std::size_t Chunk::size() const {
    std::size_t count = 0;
    for (const storage::Batch& batch : batches()) count += batch.size();
    return count;
}

void Chunk::for_each(const std::function<void(const Message&)>& visit) const {
    for (const storage::Batch& batch : batches())
        for (const storage::Slot slot : batch.slots())
            visit({batch.id(slot), batch.descriptor, batch.loaded() ? batch.body(slot) : std::string_view{},
                   batches_->from_log ? std::optional{storage::arrival_of(batch.position(slot))}
                                      : std::nullopt});
}

}  // namespace qm

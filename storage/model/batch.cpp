#include "storage/model/batch.h"

#include <utility>

#include "storage/codec.h"

namespace qm::storage {
namespace {

/// Reads one member of an encoded descriptor.
struct CorrelIdOnly {
    MessageId correl_id;

    static void fields(auto& field) { field(5, &CorrelIdOnly::correl_id); }
};

}  // namespace

// Defined here, so that a new batch is not first filled with zeros.
Batch::Batch() = default;

Batch Batch::single(Slot slot) const {
    Batch one;
    one.descriptor = descriptor;
    one.descriptor.properties.clear();
    decode_into(one.descriptor, own_part(slot));
    auto& properties = one.descriptor.properties;
    properties.insert(properties.end(), descriptor.properties.begin(), descriptor.properties.end());
    if (!descriptor.correl_id.empty()) one.descriptor.correl_id = descriptor.correl_id;
    const auto length = static_cast<std::uint32_t>(body(slot).size());
    one.slice_ = {position(slot), slice_.block, slice_.offset + slot, Bitmap::range(0, 1), id(slot),
                  length,         length};
    one.lane_ = lane_;
    one.bodies_ = bodies_;
    return one;
}

MessageId Batch::correl_id(Slot slot) const {
    if (!is_joined() || !descriptor.correl_id.empty()) return descriptor.correl_id;
    return decode<CorrelIdOnly>(own_part(slot)).correl_id;
}

Batch Batch::only(const Bitmap& wanted) const {
    Batch part = *this;
    part.keep(wanted);
    return part;
}

Batch Batch::split_off(std::size_t count) {
    Batch part = first(count);
    drop(part.slots());
    return part;
}

}  // namespace qm::storage

#include "storage/codec.h"

namespace qm::storage {
namespace codec {

void malformed() {
    throw Failure{Failure::Kind::damaged, "stored data is damaged: it cannot be decoded"};
}

std::int64_t read_number(protozero::pbf_reader& in) {
    if (in.wire_type() != protozero::pbf_wire_type::varint) malformed();
    return in.get_sint64();
}

std::string_view read_bytes(protozero::pbf_reader& in) {
    if (in.wire_type() != protozero::pbf_wire_type::length_delimited) malformed();
    const protozero::data_view view = in.get_view();
    return {view.data(), view.size()};
}

}  // namespace codec

template std::string encode(const Descriptor&);
template Descriptor decode(std::string_view);

}  // namespace qm::storage

#include "storage/model/message_id.h"

#include <endian.h>

#include <cstring>

namespace qm {

std::uint64_t MessageId::counter() const {
    std::uint64_t big_endian = 0;
    std::memcpy(&big_endian, &bytes[counter_offset], sizeof big_endian);
    return be64toh(big_endian);
}

MessageId MessageId::operator+(std::uint64_t steps) const {
    MessageId later = *this;
    const std::uint64_t big_endian = htobe64(counter() + steps);
    std::memcpy(&later.bytes[counter_offset], &big_endian, sizeof big_endian);
    return later;
}

std::optional<std::uint64_t> MessageId::steps_after(const MessageId& earlier) const {
    if (std::memcmp(bytes.data(), earlier.bytes.data(), counter_offset) != 0 || counter() < earlier.counter())
        return std::nullopt;
    return counter() - earlier.counter();
}

}  // namespace qm

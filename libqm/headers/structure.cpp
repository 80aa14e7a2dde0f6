#include "libqm/headers/structure.h"

#include <endian.h>

#include <algorithm>
#include <cstring>

#include "libqm/base/error.h"
#include "libqm/headers/charset.h"

namespace qm::ibm {
namespace {

// The characters of names and formats are the same in every common EBCDIC code page.
constexpr Charset ebcdic{500};

std::string from_ebcdic(std::string_view text) {
    static const Transcoder convert{ebcdic, {}};
    return convert(text);
}

std::string to_ebcdic(std::string_view text) {
    static const Transcoder convert{{}, ebcdic};
    try {
        return convert(text);
    } catch (const Error&) {
        return convert(std::string(text.size(), '?'));
    }
}

}  // namespace

Structure::Structure(std::string_view id, std::int32_t version, std::size_t size) : bytes_(size, '\0') {
    set_text(structure_id, id);
    set_number(structure_version, version);
}

std::optional<Structure> Structure::recognise(std::string_view data, std::string_view id,
                                              std::int32_t version, std::size_t size) {
    if (data.size() < size) return std::nullopt;
    Structure found{data.substr(0, size)};
    found.big_endian_ = found.number(structure_version) != version;
    found.ebcdic_ = static_cast<unsigned char>(data.front()) >= 0x80;
    if (found.number(structure_version) != version || found.text(structure_id) != id) return std::nullopt;
    return found;
}

std::int32_t Structure::number(Field field) const {
    std::uint32_t value = 0;
    std::memcpy(&value, &bytes_[field.offset], sizeof value);
    return static_cast<std::int32_t>(big_endian_ ? be32toh(value) : le32toh(value));
}

MessageId Structure::id(Field field) const {
    MessageId value;
    std::memcpy(value.bytes.data(), &bytes_[field.offset], MessageId::size);
    return value;
}

std::string Structure::text(Field field) const {
    std::string_view value = bytes(field);
    value = value.substr(0, value.find('\0'));
    for (constexpr std::string_view blanks = "        "; !ebcdic_ && value.ends_with(blanks);)
        value.remove_suffix(blanks.size());
    value = value.substr(0, value.find_last_not_of(ebcdic_ ? '\x40' : ' ') + 1);
    return ebcdic_ ? from_ebcdic(value) : std::string(value);
}

void Structure::set_bytes(Field field, std::string_view value, char padding) {
    const std::size_t length = value.copy(&bytes_[field.offset], field.size);
    std::fill_n(&bytes_[field.offset + length], field.size - length, padding);
}

void Structure::set_number(Field field, std::int32_t value) {
    const auto native = static_cast<std::uint32_t>(value);
    const std::uint32_t ordered = big_endian_ ? htobe32(native) : htole32(native);
    std::memcpy(&bytes_[field.offset], &ordered, sizeof ordered);
}

void Structure::set_id(Field field, const MessageId& value) {
    std::memcpy(&bytes_[field.offset], value.bytes.data(), MessageId::size);
}

void Structure::set_text(Field field, std::string_view value) {
    if (ebcdic_) return set_bytes(field, to_ebcdic(value), '\x40');
    set_bytes(field, value, ' ');
}

const Structure& md::initial() {
    static const Structure values = [] {
        Structure made{"MD", 1, size};
        for (const Member& member : members)
            if (member.kind == Kind::text || member.kind == Kind::text_in_hex)
                made.set_text(member.field, "");
        made.set_number(message_type, 8);
        made.set_number(expiry, -1);
        made.set_number(encoding, 546);
        made.set_number(priority, -1);
        made.set_number(persistence, 2);
        made.set_number(sequence_number, 1);
        made.set_number(original_length, -1);
        return made;
    }();
    return values;
}

}  // namespace qm::ibm

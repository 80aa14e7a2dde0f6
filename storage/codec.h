#pragma once

// Structs to bytes and back, in the Protocol Buffers wire format.
//
// A struct takes part by listing its members, with rising numbers:
//
//     static void fields(auto& field) { field(1, &Address::queue); field(2, &Address::manager); }
//
// Members may be integers, enums, times, durations, strings, byte arrays, ids, bitmaps, other such structs,
// and optionals and vectors of those. A member that has its default value is left out, so a field can be
// added without a new format version.

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <protozero/pbf_reader.hpp>
#include <protozero/varint.hpp>
#include <string>
#include <vector>

#include "storage/failure.h"
#include "storage/model/bitmap.h"
#include "storage/model/descriptor.h"

namespace qm::storage {
namespace codec {

template <class T, template <class...> class Template>
inline constexpr bool is_a = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;
template <class T>
concept ByteArray = std::is_same_v<T, std::array<std::uint8_t, sizeof(T)>>;

[[noreturn]] void malformed();

inline std::int64_t read_number(protozero::pbf_reader& in) {
    if (in.wire_type() != protozero::pbf_wire_type::varint) malformed();
    return in.get_sint64();
}

inline std::string_view read_bytes(protozero::pbf_reader& in) {
    if (in.wire_type() != protozero::pbf_wire_type::length_delimited) malformed();
    const protozero::data_view view = in.get_view();
    return {view.data(), view.size()};
}

/// Writes fields over a string, which it cuts to size as it ends. protozero's own writer grows its string a
/// byte at a time, which was a sixth of the time to move a message that has its own descriptor.
class Writer {
public:
    explicit Writer(std::string& bytes) : bytes_(bytes) {}
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer() { bytes_.erase(size_); }

    void add_number(std::uint32_t tag, std::int64_t number) {
        start_field(tag, protozero::pbf_wire_type::varint, protozero::encode_zigzag64(number), 0);
    }
    void add_bytes(std::uint32_t tag, std::string_view bytes) {
        start_field(tag, protozero::pbf_wire_type::length_delimited, bytes.size(), bytes.size());
        std::copy(bytes.begin(), bytes.end(), &bytes_[size_]);
        size_ += bytes.size();
    }
    /// The field holds what `add_fields` adds.
    void add_nested(std::uint32_t tag, const auto& add_fields) {
        add_bytes(tag, {});
        const std::size_t start = size_;
        add_fields();
        const std::size_t length = size_ - start;
        if (const auto wider = static_cast<std::size_t>(protozero::length_of_varint(length) - 1); wider > 0) {
            make_room(wider);
            std::memmove(&bytes_[start + wider], &bytes_[start], length);
            size_ += wider;
        }
        protozero::add_varint_to_buffer(&bytes_[start - 1], length);
    }

private:
    void make_room(std::size_t more) {
        constexpr std::size_t spare = 200;
        if (bytes_.size() - size_ < more) bytes_.resize(size_ + more + spare);
    }
    void start_field(std::uint32_t tag, protozero::pbf_wire_type type, std::uint64_t number,
                     std::size_t more) {
        make_room(std::size_t{2} * protozero::max_varint_length + more);
        char* const start = &bytes_[size_];
        int length = protozero::add_varint_to_buffer(start, tag << 3U | static_cast<std::uint32_t>(type));
        length += protozero::add_varint_to_buffer(start + length, number);
        size_ += static_cast<std::size_t>(length);
    }

    std::string& bytes_;
    std::size_t size_ = 0;
};

/// Returns whether it wrote any.
template <class T>
bool write_fields(Writer& out, const T& value);
template <class T>
void read_fields(std::string_view bytes, T& value);

template <class T>
void write(Writer& out, std::uint32_t tag, const T& value) {
    if constexpr (Number<T>) {
        out.add_number(tag, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_same_v<T, Time>) {
        out.add_number(tag, value.time_since_epoch().count());
    } else if constexpr (std::is_same_v<T, Duration>) {
        out.add_number(tag, value.count());
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        out.add_bytes(tag, value);
    } else if constexpr (ByteArray<T>) {
        out.add_bytes(tag, {reinterpret_cast<const char*>(value.data()), value.size()});
    } else if constexpr (std::is_same_v<T, MessageId>) {
        write(out, tag, value.bytes);
    } else if constexpr (std::is_same_v<T, Bitmap>) {
        write(out, tag, value.bytes());
    } else if constexpr (is_a<T, std::optional>) {
        if (value) write(out, tag, *value);
    } else if constexpr (is_a<T, std::vector>) {
        for (const auto& item : value) write(out, tag, item);
    } else {
        // An empty struct has a mark, which is part of the format.
        constexpr std::uint32_t presence_tag = 1000;
        out.add_nested(tag, [&] {
            if (!write_fields(out, value)) out.add_number(presence_tag, -1);
        });
    }
}

template <class T>
void read(protozero::pbf_reader& in, T& value) {
    if constexpr (Number<T>) {
        value = static_cast<T>(read_number(in));
    } else if constexpr (std::is_same_v<T, Time> || std::is_same_v<T, Duration>) {
        value = T{Duration{read_number(in)}};
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
        value = read_bytes(in);
    } else if constexpr (ByteArray<T>) {
        const std::string_view bytes = read_bytes(in);
        if (bytes.size() != value.size()) malformed();
        std::memcpy(value.data(), bytes.data(), bytes.size());
    } else if constexpr (std::is_same_v<T, MessageId>) {
        read(in, value.bytes);
    } else if constexpr (std::is_same_v<T, Bitmap>) {
        value = Bitmap::from_bytes(read_bytes(in));
    } else if constexpr (is_a<T, std::optional>) {
        read(in, value.emplace());
    } else if constexpr (is_a<T, std::vector>) {
        read(in, value.emplace_back());
    } else {
        read_fields(read_bytes(in), value);
    }
}

template <class T>
bool write_fields(Writer& out, const T& value) {
    static const T defaults{};
    bool wrote = false;
    auto field = [&]<class Member, class Owner>(std::uint32_t tag, Member Owner::*member) {
        if constexpr (is_a<Member, std::vector>) {
            if ((value.*member).empty()) return;
        } else if constexpr (is_a<Member, std::optional>) {
            if (!(value.*member)) return;
        } else if constexpr (std::equality_comparable<Member>) {
            if (value.*member == defaults.*member) return;
        }
        write(out, tag, value.*member);
        wrote = true;
    };
    T::fields(field);
    return wrote;
}

template <class T>
void read_fields(std::string_view bytes, T& value) {
    protozero::pbf_reader in{bytes.data(), bytes.size()};
    bool more = in.next();
    auto field = [&](std::uint32_t tag, auto member) {
        for (; more && in.tag() <= tag; more = in.next()) {
            if (in.tag() == tag) {
                read(in, value.*member);
            } else {
                in.skip();
            }
        }
    };
    T::fields(field);
}

}  // namespace codec

/// Replaces the content of `bytes`, and reuses their memory.
template <class T>
void encode_into(std::string& bytes, const T& value) {
    codec::Writer out{bytes};
    codec::write_fields(out, value);
}

/// `value` must have its defaults. Throws Failure (damaged) on malformed bytes. A `string_view` member points
/// into `bytes`.
template <class T>
void decode_into(T& value, std::string_view bytes) {
    try {
        codec::read_fields(bytes, value);
    } catch (const protozero::exception&) {
        codec::malformed();
    }
}

// Compiled once, in codec.cpp.
void encode_into(std::string& bytes, const Descriptor& value);
void decode_into(Descriptor& value, std::string_view bytes);

template <class T>
std::string encode(const T& value) {
    std::string bytes;
    encode_into(bytes, value);
    return bytes;
}

template <class T>
T decode(std::string_view bytes) {
    T value{};
    decode_into(value, bytes);
    return value;
}

}  // namespace qm::storage

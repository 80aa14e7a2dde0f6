#pragma once

#include <endian.h>

#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>

#include "storage/files/file.h"
#include "storage/sql/schema.h"

// SQLite's write-ahead log, as its file format documents it: a header, and then frames of one page each.
namespace qm::storage {

inline constexpr std::uint64_t log_header_bytes = 32;

inline std::uint32_t big_endian_word(std::string_view bytes, std::size_t offset) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return be32toh(word);
}

struct Frame {
    static constexpr std::uint64_t header_bytes = 24;
    static constexpr std::uint64_t size = header_bytes + page_bytes;

    std::uint64_t offset = 0;
    std::string_view bytes;

    /// Counted from 1.
    [[nodiscard]] std::uint32_t page_number() const { return big_endian_word(bytes, 0); }
    /// The database's size in pages if the frame ends a commit, and else 0.
    [[nodiscard]] std::uint32_t pages_after_commit() const { return big_endian_word(bytes, 4); }
    /// It changes each time that the log starts again.
    [[nodiscard]] std::string_view salt() const { return bytes.substr(8, 8); }
    [[nodiscard]] std::string_view page() const { return bytes.substr(header_bytes); }
};

/// Every frame that the file has room for, valid or not.
inline void for_each_frame(const File& log, const std::function<void(const Frame&)>& visit) {
    std::string bytes(Frame::size, '\0');
    for (std::uint64_t offset = log_header_bytes; log.read_at(offset, bytes) == Frame::size;
         offset += Frame::size)
        visit({offset, bytes});
}

}  // namespace qm::storage

#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

// A broker limits the size of what it carries, so a relay sends each spool file as pieces.
// docs/spool.md gives the format.

namespace qm {

inline constexpr std::uint64_t smallest_piece_size = 1 << 10;
inline constexpr std::uint64_t largest_piece_size = 512 << 10;
/// What a relay sends. It cannot know the receiver's link, and a server drops a reader that takes ten seconds
/// over one message.
inline constexpr std::uint64_t usual_piece_size = 64 << 10;
/// The most that encoding adds to a piece's bytes.
inline constexpr std::uint64_t piece_overhead = 128;

struct Piece {
    /// A hash of the file's name, which a packet keeps when it is sent again.
    std::array<std::uint8_t, 16> file{};
    /// Tells apart the files that have had that name, as their pieces do not fit together.
    std::uint64_t edition = 0;
    std::uint64_t file_size = 0;
    /// The size of every piece of the file but the last.
    std::uint64_t piece_size = 0;
    std::uint64_t index = 0;
    std::string_view bytes;

    /// How many pieces the file has. An empty file has one.
    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] std::uint64_t offset() const { return index * piece_size; }
    /// How many bytes belong at this index.
    [[nodiscard]] std::uint64_t length() const;
    /// `file` in hex.
    [[nodiscard]] std::string file_label() const;
    /// What names the file's piece with that index to a broker.
    [[nodiscard]] std::string label(std::uint64_t at) const;

    static void fields(auto& field) {
        field(1, &Piece::file);
        field(2, &Piece::edition);
        field(3, &Piece::file_size);
        field(4, &Piece::piece_size);
        field(5, &Piece::index);
        field(6, &Piece::bytes);
    }
};

class BadPiece : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

std::string encode_piece(const Piece& piece);
/// The result points into `payload`, and lies within a file no larger than a packet. Throws BadPiece.
Piece decode_piece(std::string_view payload);

}  // namespace qm

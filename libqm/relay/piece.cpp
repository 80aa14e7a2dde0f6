#include "libqm/relay/piece.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/transport/packet.h"
#include "storage/codec.h"

namespace qm {
namespace {

constexpr std::string_view piece_magic = "QMKR";
constexpr std::uint8_t piece_format_version = 1;

}  // namespace

std::uint64_t Piece::count() const {
    return std::max<std::uint64_t>((file_size + piece_size - 1) / piece_size, 1);
}

std::uint64_t Piece::length() const {
    return std::min(piece_size, file_size - offset());
}

std::string Piece::file_label() const {
    return fmt::format("{:02x}", fmt::join(file, ""));
}

std::string Piece::label(std::uint64_t at) const {
    return fmt::format("{}.{}", file_label(), at);
}

std::string encode_piece(const Piece& piece) {
    return fmt::format("{}{}", piece_magic, static_cast<char>(piece_format_version)) + storage::encode(piece);
}

Piece decode_piece(std::string_view payload) {
    if (payload.size() <= piece_magic.size() || !payload.starts_with(piece_magic))
        throw BadPiece{"it was not sent by a relay"};
    if (const auto version = static_cast<std::uint8_t>(payload[piece_magic.size()]);
        version != piece_format_version)
        throw BadPiece{fmt::format("it has relay format {}, and this qmkit reads only format {}", version,
                                   piece_format_version)};
    Piece piece;
    try {
        piece = storage::decode<Piece>(payload.substr(piece_magic.size() + 1));
    } catch (const storage::Failure&) {
        throw BadPiece{"it is damaged"};
    }
    if (piece.file_size > largest_packet) throw BadPiece{"its file is larger than any packet"};
    if (piece.piece_size < smallest_piece_size || piece.piece_size > largest_piece_size ||
        piece.index >= piece.count() || piece.bytes.size() != piece.length())
        throw BadPiece{"it does not fit its file"};
    return piece;
}

}  // namespace qm

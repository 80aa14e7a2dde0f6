#include "libqm/base/text.h"

#include <fmt/format.h>
#include <sodium/utils.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <numeric>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/base/names.h"

namespace qm {
namespace {

const unsigned char* unsigned_bytes(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* writable_bytes(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
}

/// Control characters, and those that break or reorder the line around them.
bool disturbs_terminal(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

std::string escape_for(std::uint32_t code) {
    switch (code) {
        case '\n': return "\\n";
        case '\r': return "\\r";
        case '\t': return "\\t";
        default: return code < 0x80 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
    }
}

void append_printable(std::string& shown, std::string_view valid_utf8) {
    const char* plain = valid_utf8.begin();
    for (const char* next = plain; next != valid_utf8.end();) {
        const char* start = next;
        const auto code = utf8::unchecked::next(next);
        if (!disturbs_terminal(code)) continue;
        shown.append(plain, start).append(escape_for(code));
        plain = next;
    }
    shown.append(plain, valid_utf8.end());
}

/// The fewest insertions, deletions, changes and swaps of neighbours that turn one word into the other.
std::size_t slips_between(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1), old(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(old);
        old.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

/// Padded on the right, a counter's 1000 would be its 10. An id with a leading zero or a letter, or a longer
/// one, has a fixed width, and must not fail on the rare day when it ends in 00.
void refuse_round_number(std::string_view text) {
    constexpr std::size_t longest_counter = 8;
    if (text.size() > longest_counter || text.starts_with('0') || !text.ends_with("00") ||
        !parse_integer(text))
        return;
    std::string_view shorter = text;
    while (shorter.ends_with("00")) shorter.remove_suffix(2);
    throw Error(Exit::usage,
                fmt::format("'{}' would be the same id as '{}', as ids are padded with zeros", text, shorter),
                fmt::format("Give a counter as text: text:{}", text));
}

}  // namespace

std::string to_hex(std::string_view bytes) {
    std::string text(bytes.size() * 2, '\0');
    sodium_bin2hex(text.data(), text.size() + 1, unsigned_bytes(bytes), bytes.size());
    return text;
}

std::string to_hex(const MessageId& id) {
    return to_hex({reinterpret_cast<const char*>(id.bytes.data()), id.bytes.size()});
}

bool decode_hex(std::string_view text, char* bytes) {
    if (text.size() % 2 != 0) return false;
    for (std::uint64_t word = 0; !text.empty();) {
        const std::string_view digits = text.substr(0, 2 * sizeof word);
        if (std::from_chars(digits.begin(), digits.end(), word, 16).ptr != digits.end()) return false;
        word = htobe64(word << (64 - 4 * digits.size()));
        bytes = std::copy_n(reinterpret_cast<const char*>(&word), digits.size() / 2, bytes);
        text.remove_prefix(digits.size());
    }
    return true;
}

std::optional<std::string> from_hex(std::string_view text) {
    std::string bytes(text.size() / 2, '\0');
    if (!decode_hex(text, bytes.data())) return std::nullopt;
    return bytes;
}

MessageId parse_id(std::string_view text) {
    if (MessageId id;
        text.size() == 2 * MessageId::size && decode_hex(text, reinterpret_cast<char*>(id.bytes.data())))
        return id;
    constexpr std::string_view text_prefix = "text:";
    const auto bytes =
        text.starts_with(text_prefix) ? std::string{text.substr(text_prefix.size())} : from_hex(text);
    if (bytes && !bytes->empty() && bytes->size() <= MessageId::size) {
        refuse_round_number(text);
        MessageId id;
        std::ranges::copy(*bytes, id.bytes.begin());
        return id;
    }
    // Padded on the right, 1, 10 and 100 would be one id.
    const bool odd = !bytes && from_hex(std::string{text} + '0');
    const bool could_be_text = !bytes && text.size() <= MessageId::size;
    throw Error(
        Exit::usage,
        fmt::format("'{}' is not an id{}", text, odd ? ": it has an odd number of hex digits" : ""),
        fmt::format("Give 1 to 24 bytes, as pairs of hex digits or as text: {}",
                    printable(shell_quoted(fmt::format("text:{}", could_be_text ? text : "order-1")))));
}

std::string to_base64(std::string_view bytes) {
    std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL) - 1, '\0');
    sodium_bin2base64(text.data(), text.size() + 1, unsigned_bytes(bytes), bytes.size(),
                      sodium_base64_VARIANT_ORIGINAL);
    return text;
}

std::optional<std::string> from_base64(std::string_view text) {
    std::string bytes(text.size() / 4 * 3, '\0');
    // libsodium 1.0.18 takes any byte above ASCII for a digit.
    if (std::ranges::any_of(text, [](unsigned char byte) { return byte >= 0x80; })) return std::nullopt;
    std::size_t length = 0;
    if (sodium_base642bin(writable_bytes(bytes), bytes.size(), text.data(), text.size(), "\r\n", &length,
                          nullptr, sodium_base64_VARIANT_ORIGINAL) != 0)
        return std::nullopt;
    bytes.resize(length);
    return bytes;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc{} || end != text.end()) return std::nullopt;
    return value;
}

Address parse_address(std::string_view text) {
    const auto at = text.find('@');
    if (text.empty() || at == 0 || text.ends_with('@'))
        throw Error(Exit::usage, fmt::format("'{}' is not a queue's address", text),
                    "Write QUEUE or QUEUE@QMGR.");
    if (at == std::string_view::npos) return {std::string(text), {}};
    return {std::string(text.substr(0, at)), std::string(text.substr(at + 1))};
}

std::string to_string(const Address& address) {
    return address.manager.empty() ? address.queue : address.queue + '@' + address.manager;
}

std::string to_upper(std::string_view text) {
    std::string upper(text);
    for (char& c : upper)
        if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
    return upper;
}

std::string to_lower(std::string_view text) {
    std::string lower(text);
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    return lower;
}

bool is_utf8(std::string_view bytes) {
    // Most text is ASCII, which can be passed over eight bytes at a time.
    for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        if ((word & 0x8080'8080'8080'8080U) != 0) break;
    }
    while (!bytes.empty() && static_cast<unsigned char>(bytes.front()) < 0x80) bytes.remove_prefix(1);
    return utf8::is_valid(bytes.begin(), bytes.end());
}

std::string printable(std::string_view bytes) {
    std::string shown;
    shown.reserve(bytes.size());
    while (true) {
        const char* invalid = utf8::find_invalid(bytes.begin(), bytes.end());
        append_printable(shown, {bytes.begin(), invalid});
        if (invalid == bytes.end()) return shown;
        shown.append("\\x").append(to_hex({invalid, 1}));
        bytes = {invalid + 1, bytes.end()};
    }
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates) {
    const auto upper = to_upper(word);
    // One slip in a short word, and at most three in a long one. A change of case is none.
    auto too_many = std::clamp<std::size_t>(word.size() / 4, 1, 3) + 1;
    std::optional<std::string> best;
    for (const auto& candidate : candidates) {
        const auto [shorter, longer] = std::minmax({candidate.size(), word.size()});
        if (candidate == word || longer - shorter >= too_many) continue;
        const auto slips = slips_between(upper, to_upper(candidate));
        if (slips >= too_many || slips >= longer) continue;
        too_many = slips;
        best = candidate;
    }
    return best;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> pieces;
    for (std::size_t start = 0; !text.empty() && start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        pieces.emplace_back(text.substr(start, end - start));
        start = end + 1;
    }
    return pieces;
}

}  // namespace qm

#include "libqm/selector/like.h"

namespace qm::selector {

std::size_t character_size(std::string_view text) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    if (text.empty()) return 0;
    std::size_t size = 1;
    while (byte(0) >= 0xC0 && size < text.size() && (byte(size) & 0xC0U) == 0x80U) ++size;
    return size;
}

std::optional<std::string> standard_pattern(std::string_view pattern, std::string_view escape) {
    std::string standard;
    while (!pattern.empty()) {
        const bool escaped = !escape.empty() && pattern.starts_with(escape);
        if (escaped) pattern.remove_prefix(escape.size());
        if (pattern.empty()) return std::nullopt;
        if (escaped || pattern.front() == '\\') standard += '\\';
        standard += pattern.front();
        pattern.remove_prefix(1);
    }
    return standard;
}

/// At a mismatch only the latest % takes another character, so no pattern takes exponential time.
bool is_like(std::string_view text, std::string_view pattern) {
    struct Retry {
        std::string_view text, pattern;
    };
    std::optional<Retry> retry;
    while (!text.empty()) {
        const std::size_t escape = pattern.starts_with('\\') ? 1 : 0;
        if (pattern.starts_with('%')) {
            pattern.remove_prefix(1);
            if (pattern.empty()) return true;
            retry = {text, pattern};
        } else if (pattern.starts_with('_')) {
            pattern.remove_prefix(1);
            text.remove_prefix(character_size(text));
        } else if (pattern.size() > escape && pattern[escape] == text.front()) {
            pattern.remove_prefix(escape + 1);
            text.remove_prefix(1);
        } else if (retry) {
            retry->text.remove_prefix(character_size(retry->text));
            text = retry->text;
            pattern = retry->pattern;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('%') == std::string_view::npos;
}

}  // namespace qm::selector

#pragma once

#include <iconv.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace qm {

inline constexpr std::int32_t utf8_ccsid = 1208;

/// A coded character set. IBM MQ's Encoding gives the byte order where the CCSID leaves it open.
struct Charset {
    std::int32_t ccsid = utf8_ccsid;
    std::int32_t encoding = 546;

    auto operator<=>(const Charset&) const = default;
};

/// Converts text from one character set to another with iconv, whose modules a static program cannot load.
class Transcoder {
public:
    /// Throws Error (2111) if either is unknown.
    Transcoder(Charset from, Charset to);

    /// Throws Error (2119) if the text is not valid, or has a character that the target lacks.
    [[nodiscard]] std::string operator()(std::string_view text) const;

private:
    Charset from_, to_;
    std::unique_ptr<void, int (*)(iconv_t)> state_{nullptr, ::iconv_close};
    bool maps_newline_ = false;
};

}  // namespace qm

#pragma once

#include <string>
#include <string_view>

#include "storage/model/descriptor.h"

namespace qm::selector {

struct Token {
    enum class Kind {
        end,
        word,    ///< A keyword, in upper case, or an operator or bracket.
        name,    ///< A property's or a field's.
        number,  ///< As it was written. Its sign is a word of its own.
        text,    ///< Without its quotes.
        bytes,   ///< In lower-case hex.
    };

    Kind kind = Kind::end;
    std::string value;
    /// Where it starts and ends in the selector, in bytes.
    std::size_t offset = 0, end = 0;
};

/// Divides a selector into tokens.
class Lexer {
public:
    explicit Lexer(std::string_view selector) : selector_(selector) {}

    /// Throws as `refuse` does.
    Token next();
    /// Throws Error (2459), with the line of the selector and a mark under the character at `offset`.
    [[noreturn]] void refuse(std::size_t offset, std::string_view problem, std::string_view cure = {}) const;

private:
    Token read();
    Token read_name();
    Token read_number();
    Token read_bytes();
    Token read_symbol();
    /// What lies between the next character and `closer`, which stands for itself if it is doubled.
    std::string read_quoted(char closer);
    std::string_view read_while(bool (*belongs)(char));
    [[nodiscard]] std::string_view rest() const { return selector_.substr(at_); }

    std::string_view selector_;
    std::size_t at_ = 0;
};

}  // namespace qm::selector

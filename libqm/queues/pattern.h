#pragma once

#include <memory>
#include <string_view>

namespace qm {

/// A Perl-compatible regular expression. It reads UTF-8 as characters, and passes over bytes that are not.
class Pattern {
public:
    /// Throws Error (usage) if the expression is malformed.
    explicit Pattern(std::string_view expression);

    /// Throws Error (refused) if the search backtracks beyond PCRE2's limits.
    [[nodiscard]] bool found_in(std::string_view bytes) const;

private:
    struct Compiled;
    std::shared_ptr<Compiled> compiled_;
};

}  // namespace qm

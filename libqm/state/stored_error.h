#pragma once

#include <string>

#include "libqm/base/error.h"

namespace qm {

/// An Error, to be stored or sent.
struct StoredError {
    Reason reason = Reason::none;
    std::string what;
    std::string cure;
    /// It counts only where there is no reason.
    Exit exit = Exit::refused;

    /// Short enough for an envelope, whatever the error quotes.
    static StoredError of(const Error& error);
    [[nodiscard]] Error error() const {
        return reason == Reason::none ? Error{exit, what, cure} : Error{reason, what, cure};
    }

    bool operator==(const StoredError&) const = default;
    static void fields(auto& field) {
        field(1, &StoredError::reason);
        field(2, &StoredError::what);
        field(3, &StoredError::cure);
        field(4, &StoredError::exit);
    }
};

}  // namespace qm

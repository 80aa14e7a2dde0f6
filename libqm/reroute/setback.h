#pragma once

#include "libqm/base/error.h"
#include "storage/model/descriptor.h"

namespace qm {

/// Selected messages that do not reach their destination, and why.
struct Setback {
    std::uint64_t count = 0;
    /// Empty if they have none.
    Address destination;
    Reason reason = Reason::none;
    Exit exit = Exit::refused;
    std::string what;
    std::string cure;

    static Setback of(std::uint64_t count, const Address& destination, const Error& cause) {
        return {count, destination, cause.reason(), cause.exit(), cause.what(), cause.cure()};
    }
    [[nodiscard]] Error cause() const {
        return reason == Reason::none ? Error{exit, what, cure} : Error{reason, what, cure};
    }

    static void fields(auto& field) {
        field(1, &Setback::count);
        field(2, &Setback::destination);
        field(3, &Setback::reason);
        field(4, &Setback::exit);
        field(5, &Setback::what);
        field(6, &Setback::cure);
    }
};

}  // namespace qm

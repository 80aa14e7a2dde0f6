#pragma once

#include "libqm/base/error.h"
#include "storage/model/descriptor.h"

namespace qm {

/// Selected messages that do not reach their destination, and why.
struct UnmovedMessages {
    std::uint64_t count = 0;
    /// Empty if they have none.
    Address destination;
    Reason reason = Reason::none;
    Exit exit = Exit::refused;
    std::string what;
    std::string cure;

    static UnmovedMessages of(std::uint64_t count, const Address& destination, const Error& cause) {
        return {count, destination, cause.reason(), cause.exit(), cause.what(), cause.cure()};
    }
    [[nodiscard]] Error cause() const {
        return reason == Reason::none ? Error{exit, what, cure} : Error{reason, what, cure};
    }

    static void fields(auto& field) {
        field(1, &UnmovedMessages::count);
        field(2, &UnmovedMessages::destination);
        field(3, &UnmovedMessages::reason);
        field(4, &UnmovedMessages::exit);
        field(5, &UnmovedMessages::what);
        field(6, &UnmovedMessages::cure);
    }
};

}  // namespace qm

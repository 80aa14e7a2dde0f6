#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "libqm/rights/check.h"

namespace qm::mqi {

/// A user in whose name a program acts: a channel's MCAUSER, or one that the program gives. Nothing proves
/// the name, so its rights are needed as well as those of the process's user, and never in their place.
/// It has every right on the dynamic queues that were made in its name.
class ActingUser {
public:
    ActingUser(std::string name, const Identity& manager);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] bool is_administrator() const { return is_administrator_; }
    /// Each refuses with 2035.
    void require(Transaction& tx, const RequiredAuthority& need) const;
    void require(Transaction& tx, std::string_view topic, Authority authority) const;

private:
    [[nodiscard]] bool holds(Transaction& tx, const RequiredAuthority& need) const;

    std::string name_;
    std::vector<Entity> identities_;
    bool is_administrator_;
};

}  // namespace qm::mqi

#pragma once

#include "libqm/mqsc/arguments.h"

namespace qm::mqsc {

/// The DURABLE and SUBTYPE that narrow a DISPLAY of subscriptions.
class SubscriptionChoice {
public:
    explicit SubscriptionChoice(Arguments& arguments);
    [[nodiscard]] bool includes(const Object& subscription) const;

private:
    std::string durable_;
    std::string type_;
};

}  // namespace qm::mqsc

#pragma once

#include "libqm/dead_letters/departures.h"
#include "libqm/dead_letters/retry.h"
#include "libqm/delivery/redirects.h"

namespace qm {

/// The decisions of a retry, which its plan shares.
class RetryPolicy {
public:
    RetryPolicy(std::string queue, RetryOptions options)
        : gate(std::move(queue)), options_(std::move(options)) {}

    /// Throws Error if `RetryOptions::to` leads nowhere. Hold no transaction.
    void check_destination(Manager& manager);
    /// Null if the message is to stay.
    const Address* target(Transaction& tx, const Descriptor& descriptor);
    void count_staying(const Batch& batch, Untried& untried) const;

    Gate gate;

private:
    [[nodiscard]] bool is_spent(const Descriptor& descriptor) const {
        return descriptor.recovery.retries >= options_.max_retries;
    }

    RetryOptions options_;
    Redirector redirector_;
};

}  // namespace qm

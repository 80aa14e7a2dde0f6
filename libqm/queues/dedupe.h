#pragma once

#include <memory>

#include "libqm/manager/transaction.h"

struct XXH3_state_s;

namespace qm {

/// Makes a put with a dedupe key happen once. It takes a fingerprint of the content as that goes by.
class Dedupe {
public:
    static constexpr std::size_t longest_key = 256;
    static constexpr std::chrono::days remembered{7};

    /// Throws Error (refused) for a key that is too long.
    Dedupe(const Address& address, std::string key);

    /// Times are left out, as they differ from run to run.
    void note(Descriptor descriptor, const MessageId& id);
    void note(std::string_view body);

    /// Records the key, and returns false if it was there. Throws Error (refused) if its content was
    /// different.
    bool record(Transaction& tx) const;

private:
    Address address_;
    std::string key_;
    std::shared_ptr<XXH3_state_s> hash_;
};

}  // namespace qm

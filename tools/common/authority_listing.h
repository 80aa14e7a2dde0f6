#pragma once

#include "libqm/rights/grants.h"
#include "tools/common/control.h"

// What dmpmqaut and amqoamd share.

namespace qm::cli {

class AuthorityListing : public ControlCommand {
public:
    /// Adds -m, -t and -n.
    AuthorityListing(const char* name, const char* summary);
    /// Adds -p, -g, -e and -x.
    void add_entity_options();
    /// Sets the action: `print` gets the records that the options choose, if there are any.
    void list(std::function<void(const Manager&, const std::vector<AuthorityRecord>&)> print);

private:
    std::string manager_;
    RecordQuery query_;
};

void print_as_stanzas(const std::vector<AuthorityRecord>& records);
void print_as_commands(const Manager& manager, const std::vector<AuthorityRecord>& records);

}  // namespace qm::cli

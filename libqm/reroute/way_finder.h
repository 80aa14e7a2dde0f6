#pragma once

#include "libqm/reroute/way.h"
#include "libqm/transport/neighbours.h"

namespace qm {

/// Finds the way to each destination of a reroute. It changes nothing, and no transaction may be open.
class WayFinder {
public:
    WayFinder(Manager& manager, const RerouteOptions& options, std::string source)
        : manager_(manager),
          neighbours_(manager),
          scope_(options.scope),
          objects_(options.objects),
          source_(std::move(source)) {}

    /// A working route in place comes first, as it changes nothing; then the objects that may be borrowed.
    Way find(const Address& address);
    /// The objects that it has used without being told to, as no other set could serve.
    [[nodiscard]] const std::optional<Borrowable>& proposal() const { return proposal_; }

private:
    Way search_for(const std::string& queue);
    std::vector<Way> search_other_managers(const std::string& queue);
    Way route_to(const Address& address);
    std::optional<Way> through_own_remote_queue(const Address& remote);
    Way borrowing(Borrowable objects, const Address& remote);
    std::optional<Way> propose(const Address& remote);
    std::string connection_to(const std::string& channel, const std::string& manager);

    Manager& manager_;
    Neighbours neighbours_;
    Scope scope_;
    Borrowable objects_;
    std::string source_;
    std::optional<Borrowable> proposal_;
};

}  // namespace qm

#pragma once

#include "libqm/predict/predictor.h"
#include "libqm/reroute/way.h"

namespace qm {

/// Finds the way to each destination of a reroute.  It changes nothing.
class WayFinder {
public:
    WayFinder(Predictor& predictor, const RerouteOptions& options, std::string source)
        : predictor_(predictor),
          manager_(predictor.manager()),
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

    Predictor& predictor_;
    const Manager& manager_;
    Scope scope_;
    Borrowable objects_;
    std::string source_;
    std::optional<Borrowable> proposal_;
};

/// Makes the predictor's manager stand as it will while a job borrows the objects. Throws as `borrow` does.
std::vector<Change> suppose_borrowed(Predictor& predictor, const Borrowable& objects, const Address& remote,
                                     std::string_view source);

}  // namespace qm

#pragma once

#include <map>

#include "libqm/transport/ends.h"
#include "libqm/transport/peers.h"

namespace qm {

/// The other end of a sending channel.
struct Peer {
    std::string name;
    Key key{};
    /// Whether it lives in this home.
    bool local = false;
};

/// The managers of a home, each opened once. Its methods read other stores, so call them with no
/// transaction open. They only read: messages pass through the spool.
class Neighbours {
public:
    explicit Neighbours(Home home) : home_(std::move(home)) {}
    /// Uses this connection for its own manager.
    explicit Neighbours(Manager& own) : home_(own.home()), own_(&own) {}

    [[nodiscard]] const Home& home() const { return home_; }
    /// Throws Error (2058).
    Manager& open(const std::string& name);

    /// A manager of this home, or a peer that `from` trusts.
    std::optional<Peer> find(Manager& from, const std::string& name);
    /// The peer that a sender leads to. It is never guessed: throws Error (2538) with the cure.
    /// `last` is the manager that it led to before, which spares a search of the home's listeners.
    Peer locate(Manager& from, const Sender& sender, const std::string& last = {});
    /// The manager that one address means to `from` or, if that is null, to a client of this home.
    std::optional<std::string> name_for(Manager* from, const Endpoint& endpoint,
                                        const std::string& last = {});
    /// The receiving end, if the peer is local. Throws the Error with which it would refuse messages.
    std::optional<Receiver> check_receiver(const Peer& peer, std::string_view channel);

private:
    bool listens_on(const std::string& name, std::int64_t port);

    Home home_;
    Manager* own_ = nullptr;
    std::map<std::string, Manager> opened_;
};

}  // namespace qm

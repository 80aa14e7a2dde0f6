#pragma once

#include <map>
#include <set>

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

/// Where a change could mend a channel: the names of managers, and `port_lead`s.
using Leads = std::set<std::string>;
/// Stands for whichever manager of the home listens on the port.
std::string port_lead(std::int64_t port);

/// The managers of a home, kept open as far as the limit on open files allows. Its methods read other stores,
/// so call them with no transaction open. They only read: messages pass through the spool.
class Neighbours {
public:
    explicit Neighbours(Home home) : home_(std::move(home)) {}
    /// Uses this connection for its own manager.
    explicit Neighbours(Manager& own) : home_(own.home()), own_(&own) {}

    [[nodiscard]] const Home& home() const { return home_; }
    /// The manager stays open until `let_go`. Throws Error (2058).
    Manager& open(const std::string& name);
    /// The same, only until the next call.
    Manager& borrow(const std::string& name);
    /// Says that the managers that `open` has given are no longer in use.
    void let_go();

    /// A manager of this home, or a peer that `from` trusts.
    std::optional<Peer> find(Manager& from, const std::string& name);
    /// The peer that a sender leads to. It is never guessed: throws Error (2538) with the cure.
    /// `last` is the manager that it led to before, which spares a search of the home's listeners.
    /// `leads` gains all that the answer depends on.
    Peer locate(Manager& from, const Sender& sender, const std::string& last = {}, Leads* leads = nullptr);
    /// The manager that one address means to `from` or, if that is null, to a client of this home.
    std::optional<std::string> name_for(Manager* from, const Endpoint& endpoint, const std::string& last = {},
                                        Leads* leads = nullptr);
    /// The receiving end, if the peer is local. Throws the Error with which it would refuse messages.
    std::optional<Receiver> check_receiver(const Peer& peer, std::string_view channel);

private:
    struct Neighbour {
        std::optional<Manager> manager;
        /// What its commits had left to do when it was closed.
        Outgoing outgoing;
        std::uint64_t last_use = 0;
    };

    /// Closes the one that has been idle longest, if as many are open as may be.
    void make_room();
    bool listens_on(const std::string& name, std::int64_t port);

    Home home_;
    Manager* own_ = nullptr;
    std::map<std::string, Neighbour> known_;
    std::set<std::string> in_use_;
    std::size_t open_count_ = 0;
    std::uint64_t uses_ = 0;
    /// By manager, read once.
    std::map<std::string, std::set<std::int64_t>> ports_;
};

}  // namespace qm

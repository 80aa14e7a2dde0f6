#include "libqm/transport/neighbours.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "libqm/base/installation.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/objects/running.h"
#include "libqm/state/link.h"
#include "libqm/state/repository.h"

namespace qm {
namespace {

/// A manager has five files open, and the program needs some of its own.
std::size_t most_open_managers() {
    static const std::size_t most = [] {
        rlimit files{};
        ::getrlimit(RLIMIT_NOFILE, &files);
        return static_cast<std::size_t>(std::clamp<rlim_t>(files.rlim_cur / 10, 2, 256));
    }();
    return most;
}

bool is_this_host(const std::string& host) {
    if (in_addr address{}; ::inet_pton(AF_INET, host.c_str(), &address) == 1)
        return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    if (in6_addr address{}; ::inet_pton(AF_INET6, host.c_str(), &address) == 1)
        return IN6_IS_ADDR_LOOPBACK(&address);
    return to_upper(host) == "LOCALHOST" || to_upper(host) == to_upper(host_name());
}

Error untrusted_peer(const Manager& from, std::string_view name) {
    return {
        Reason::host_not_available,
        fmt::format("{} is neither in this QM_HOME nor trusted by {}", name, from.name()),
        fmt::format("If it is on another host, print its key there with qmchannel key, and trust it here: "
                    "qmchannel trust {} KEY -m {}",
                    shell_quoted(name), shell_quoted(from.name()))};
}

/// Why a cluster sender goes nowhere, if its member is known to have gone. Trusting it would not help.
std::optional<Error> departed_member(Manager& from, const Sender& sender) {
    if (sender.type != ObjectType::cluster_sender || sender.peer.empty()) return std::nullopt;
    Snapshot tx{from, Sync::later};
    const std::vector<Member> members = members_from(tx, sender.peer + " ");
    if (members.empty() || std::ranges::any_of(members, &Member::present)) return std::nullopt;
    const Member& member = members.front();
    return Error{
        Reason::host_not_available,
        fmt::format("{} has {} cluster {}", member.manager,
                    member.standing == Member::Standing::removed ? "been removed from" : "left",
                    member.cluster),
        load_outbound(tx, sender.channel).unacked.empty()
            ? "Messages that are bound to it go if it rejoins. To send them elsewhere, use qmreroute."
            : "Free the messages in flight, which it may have received already: " +
                  mqsc_line(from.name(),
                            fmt::format("RESOLVE CHANNEL({}) ACTION(BACKOUT)", mqsc_quoted(sender.channel)))};
}

}  // namespace

std::string port_lead(std::int64_t port) {
    return fmt::format("({})", port);
}

Manager& Neighbours::open(const std::string& name) {
    in_use_.insert(name);
    return borrow(name);
}

Manager& Neighbours::borrow(const std::string& name) {
    if (own_ != nullptr && own_->name() == name) return *own_;
    Neighbour& neighbour = known_[name];
    neighbour.last_use = ++uses_;
    if (neighbour.manager) return *neighbour.manager;
    make_room();
    Manager& manager = neighbour.manager.emplace(home_, name, Manager::Need::any_state);
    ++open_count_;
    manager.outgoing() = std::move(neighbour.outgoing);
    return manager;
}

void Neighbours::let_go() {
    in_use_.clear();
}

void Neighbours::make_room() {
    if (open_count_ < most_open_managers()) return;
    Neighbour* idlest = nullptr;
    for (auto& [name, neighbour] : known_)
        if (neighbour.manager && !in_use_.contains(name) &&
            (idlest == nullptr || neighbour.last_use < idlest->last_use))
            idlest = &neighbour;
    if (idlest == nullptr) return;
    idlest->outgoing = std::move(idlest->manager->outgoing());
    idlest->manager.reset();
    --open_count_;
}

std::optional<Peer> Neighbours::find(Manager& from, const std::string& name) {
    if (home_.has(name)) return Peer{name, own_public_key(borrow(name)), true};
    Snapshot tx{from, Sync::later};
    const auto key = trusted_key(tx, name);
    return key ? std::optional{Peer{name, *key, false}} : std::nullopt;
}

Peer Neighbours::locate(Manager& from, const Sender& sender, const std::string& last, Leads* leads) {
    if (auto uncalled = uncalled_server(sender)) throw Error{*uncalled};
    std::optional<std::string> name;
    if (!sender.peer.empty()) name = sender.peer;
    for (const Endpoint& endpoint : parse_connection(sender.connection))
        if (!name) name = name_for(&from, endpoint, last, leads);
    if (!name)
        throw Error{
            Reason::host_not_available,
            fmt::format("CONNAME '{}' means no manager of this QM_HOME and no trusted peer",
                        printable(sender.connection)),
            fmt::format("Say which manager it means: qmchannel map {} QMGR. One on another host must also "
                        "be trusted: qmchannel trust QMGR KEY -m {}",
                        shell_quoted(sender.connection), shell_quoted(from.name()))};
    if (leads != nullptr) leads->insert(*name);
    if (auto peer = find(from, *name)) return std::move(*peer);
    throw departed_member(from, sender).value_or(untrusted_peer(from, *name));
}

std::optional<std::string> Neighbours::name_for(Manager* from, const Endpoint& endpoint,
                                                const std::string& last, Leads* leads) {
    Leads unwanted;
    if (leads == nullptr) leads = &unwanted;
    if (from != nullptr) {
        Snapshot tx{*from, Sync::later};
        if (auto mapped = mapped_manager(tx, endpoint)) return mapped;
        if (trusted_key(tx, endpoint.host)) return endpoint.host;
    } else if (auto mapped = mapped_manager(home_, endpoint)) {
        return mapped;
    }
    if (home_.has(endpoint.host)) return endpoint.host;
    if (is_valid_name(endpoint.host)) leads->insert(endpoint.host);
    if (!is_this_host(endpoint.host)) return std::nullopt;
    leads->insert(port_lead(endpoint.port));
    if (home_.has(last) && listens_on(last, endpoint.port)) return last;
    std::vector<std::string> listening = home_.managers();
    std::erase_if(listening, [&](const std::string& name) { return !listens_on(name, endpoint.port); });
    leads->insert(listening.begin(), listening.end());
    if (listening.size() > 1)
        throw Error{
            Reason::host_not_available,
            fmt::format("{} all have a listener on port {}", fmt::join(listening, ", "), endpoint.port),
            fmt::format("Give each its own port, or choose one, such as {}: qmchannel map {} {}",
                        listening.front(), shell_quoted(fmt::format("{}({})", endpoint.host, endpoint.port)),
                        shell_quoted(listening.front()))};
    return listening.empty() ? std::nullopt : std::optional{listening.front()};
}

bool Neighbours::listens_on(const std::string& name, std::int64_t port) {
    if (const auto known = ports_.find(name); known != ports_.end()) return known->second.contains(port);
    try {
        Snapshot tx{borrow(name), Manager::Need::any_state, Sync::later};
        return ports_.emplace(name, listening_ports(tx)).first->second.contains(port);
    } catch (const storage::Failure& failure) {
        // A damaged manager, or another user's, must not stall the channels between the rest.
        if (failure.is_passing()) throw;
        return false;
    }
}

std::optional<Receiver> Neighbours::check_receiver(const Peer& peer, std::string_view channel) {
    if (!peer.local) return std::nullopt;
    Snapshot tx{borrow(peer.name), Sync::later};
    return open_receiver(tx, channel);
}

}  // namespace qm

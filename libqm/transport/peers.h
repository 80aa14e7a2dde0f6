#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "libqm/manager/identity.h"
#include "libqm/manager/manager.h"

// Whom a manager trusts, and what its CONNAMEs mean.

namespace qm {

class Transaction;

/// A manager on another host.
struct TrustedPeer {
    static constexpr std::string_view record_kind = "peer";

    std::string name;
    Key key{};

    static void fields(auto& field) {
        field(1, &TrustedPeer::name);
        field(2, &TrustedPeer::key);
    }
};

/// A public key as operators pass it around: 64 hex digits.
std::string key_text(const Key& key);
/// Throws Error (refused).
Key parse_key(std::string_view text);

Key own_public_key(Manager& manager);
/// Replaces any earlier key of that peer. Throws Error (refused) for a manager of the same home, which is
/// trusted already.
void trust(Manager& manager, const TrustedPeer& peer);
/// Throws Error (2058) if the peer was not trusted.
void untrust(Manager& manager, std::string_view name);
std::vector<TrustedPeer> trusted_peers(Manager& manager);
/// The key by which the manager knows a peer on another host: the one trusted, else a cluster's.
std::optional<Key> trusted_key(Transaction& tx, std::string_view name);

/// One address of a CONNAME: `host` or `host(port)`.
struct Endpoint {
    static constexpr std::int64_t default_port = 1414;

    std::string host;
    std::int64_t port = default_port;
};
/// The addresses of a CONNAME, which are separated by commas.
std::vector<Endpoint> parse_connection(std::string_view connection);

/// Makes each address of a CONNAME mean a manager: for one manager, or for all in the home, present and
/// future. Hosts are compared without regard to case. An empty `target` removes the entries.
void map_connection(Manager& manager, std::string_view connection, std::string_view target);
void map_connection(const Home& home, std::string_view connection, std::string_view target);
/// The first of those as a step, with no check of rights. Returns whether anything has changed.
bool map_connection(Transaction& tx, std::string_view connection, std::string_view target);
/// By "host(port)": the manager's own entries, and those of its home that its channels use.
std::map<std::string, std::string> connection_maps(Transaction& tx);
/// Holds the entries for the whole home.
std::filesystem::path connections_folder(const Home& home);
std::optional<std::string> mapped_manager(const Home& home, const Endpoint& endpoint);
/// The manager's own entry, else its home's.
std::optional<std::string> mapped_manager(Transaction& tx, const Endpoint& endpoint);

}  // namespace qm

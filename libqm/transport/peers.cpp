#include "libqm/transport/peers.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "libqm/state/repository.h"
#include "libqm/transport/ends.h"
#include "libqm/transport/seal.h"

namespace qm {
namespace {

constexpr std::string_view connection_kind = "conname";
constexpr std::size_t longest_host = 120;

std::string_view without_blanks(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// The name of an endpoint's map entry. It is safe as a file name.
std::string entry_name(const Endpoint& endpoint) {
    return fmt::format("{}-{}", to_hex(to_upper(endpoint.host)), endpoint.port);
}

void check_peer_name(std::string_view name) {
    if (!is_valid_name(name))
        throw Error{Reason::object_name_error,
                    fmt::format("'{}' cannot name a queue manager", printable(name))};
}

std::vector<Endpoint> endpoints_to_map(std::string_view connection, std::string_view target) {
    if (!target.empty()) check_peer_name(target);
    std::vector<Endpoint> endpoints = parse_connection(connection);
    if (endpoints.empty() || std::ranges::any_of(endpoints, [](const Endpoint& endpoint) {
            return endpoint.host.size() > longest_host;
        }))
        throw Error{
            Exit::refused, fmt::format("'{}' is not a CONNAME", printable(connection)),
            fmt::format("Give host or host(port), with a host of at most {} characters.", longest_host)};
    return endpoints;
}

}  // namespace

std::string key_text(const Key& key) {
    return to_hex({reinterpret_cast<const char*>(key.data()), key.size()});
}

Key parse_key(std::string_view text) {
    Key key{};
    const auto bytes = from_hex(without_blanks(text));
    if (bytes && bytes->size() == key.size()) std::ranges::copy(*bytes, key.begin());
    if (!is_usable_key(key))
        throw Error{Exit::refused, "that is not a manager's public key",
                    "Give the 64 hex digits that qmchannel key prints on the other host."};
    return key;
}

Key own_public_key(Manager& manager) {
    return Snapshot{manager, Sync::later}.identity().public_key;
}

void trust(Manager& manager, const TrustedPeer& peer) {
    require_owner(manager, "change whom it trusts");
    check_peer_name(peer.name);
    if (manager.home().has(peer.name)) {
        Manager local{manager.home(), peer.name, Manager::Need::any_state};
        if (own_public_key(local) == peer.key) return;
        throw Error{Exit::refused,
                    fmt::format("{} is a manager of this QM_HOME, and that is not its key", peer.name),
                    "Managers that exchange messages need names of their own. Rename one of the two."};
    }
    Transaction tx{manager};
    tx.save(peer.name, peer);
    audit(tx, {"trust", peer.name, "key " + key_text(peer.key)});
    tx.commit();
}

void untrust(Manager& manager, std::string_view name) {
    require_owner(manager, "change whom it trusts");
    Transaction tx{manager};
    if (!tx.erase<TrustedPeer>(name))
        throw Error{
            Reason::q_mgr_name_error,
            fmt::format("{} has no trusted peer {}", manager.name(), printable(name)),
            "Managers of one QM_HOME always trust each other. To see the others: qmchannel peers -m " +
                shell_quoted(manager.name())};
    audit(tx, {"untrust", std::string{name}});
    tx.commit();
}

std::vector<TrustedPeer> trusted_peers(Manager& manager) {
    Snapshot tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
    return tx.list<TrustedPeer>();
}

std::optional<Key> trusted_key(Transaction& tx, std::string_view name) {
    const auto peer = tx.find<TrustedPeer>(name);
    return peer ? std::optional{peer->key} : vouched_key(tx, name);
}

std::vector<Endpoint> parse_connection(std::string_view connection) {
    std::vector<Endpoint> endpoints;
    for (const std::string& piece : split(connection, ',')) {
        const std::string_view address = without_blanks(piece);
        const std::size_t open = address.rfind('(');
        const auto port =
            open != std::string_view::npos && address.ends_with(')')
                ? parse_integer(without_blanks(address.substr(open + 1, address.size() - open - 2)))
                : std::nullopt;
        if (port) {
            endpoints.push_back({std::string{without_blanks(address.substr(0, open))}, *port});
        } else if (!address.empty()) {
            endpoints.push_back({std::string{address}});
        }
    }
    return endpoints;
}

bool map_connection(Transaction& tx, std::string_view connection, std::string_view target) {
    bool changed = false;
    for (const Endpoint& endpoint : endpoints_to_map(connection, target)) {
        changed = changed || tx.store().record(connection_kind, entry_name(endpoint)).value_or("") != target;
        tx.store().erase_record(connection_kind, entry_name(endpoint));
        if (!target.empty()) tx.store().put_record(connection_kind, entry_name(endpoint), target);
    }
    return changed;
}

void map_connection(Manager& manager, std::string_view connection, std::string_view target) {
    Transaction tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::chg)});
    audit(tx, {target.empty() ? "unmap" : "map", std::string{connection},
               target.empty() ? "" : fmt::format("to {}", target)});
    map_connection(tx, connection, target);
    tx.commit();
}

std::map<std::string, std::string> connection_maps(Transaction& tx) {
    std::map<std::string, std::string> maps;
    const auto add = [&](const Endpoint& endpoint) {
        if (auto target = mapped_manager(tx, endpoint))
            maps[fmt::format("{}({})", to_lower(endpoint.host), endpoint.port)] = std::move(*target);
    };
    for (const storage::Record& entry : tx.store().records(connection_kind)) {
        const std::size_t dash = entry.name.find('-');
        add({from_hex(entry.name.substr(0, dash)).value_or(""),
             parse_integer(entry.name.substr(dash + 1)).value_or(0)});
    }
    for (const Object& channel : list_objects(tx, ObjectClass::channel))
        if (is_sender(channel.type) || channel.type == ObjectType::cluster_sender)
            std::ranges::for_each(parse_connection(channel.text("CONNAME")), add);
    return maps;
}

std::filesystem::path connections_folder(const Home& home) {
    return home.managers_folder() / ".connames";
}

void map_connection(const Home& home, std::string_view connection, std::string_view target) {
    storage::make_folder(home.managers_folder(), storage::Permissions::owner_only);
    storage::make_folder(connections_folder(home), storage::Permissions::as_parent);
    for (const Endpoint& endpoint : endpoints_to_map(connection, target)) {
        const storage::Path entry = connections_folder(home) / entry_name(endpoint);
        target.empty() ? static_cast<void>(storage::remove_file(entry)) : storage::write_file(entry, target);
    }
}

std::optional<std::string> mapped_manager(Transaction& tx, const Endpoint& endpoint) {
    if (endpoint.host.size() > longest_host) return std::nullopt;
    if (auto own = tx.store().record(connection_kind, entry_name(endpoint))) return own;
    return mapped_manager(tx.manager().home(), endpoint);
}

std::optional<std::string> mapped_manager(const Home& home, const Endpoint& endpoint) {
    if (endpoint.host.size() > longest_host) return std::nullopt;
    return storage::read_file(connections_folder(home) / entry_name(endpoint));
}

}  // namespace qm

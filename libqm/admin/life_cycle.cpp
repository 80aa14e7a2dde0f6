#include "libqm/admin/life_cycle.h"

#include <fmt/format.h>
#include <unistd.h>

#include "libqm/admin/sharing.h"
#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/define/defaults.h"
#include "libqm/define/definitions.h"
#include "libqm/delivery/log.h"
#include "libqm/manager/backlog_note.h"
#include "libqm/manager/transaction.h"
#include "libqm/manager/user.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/handles.h"
#include "libqm/objects/running.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "libqm/state/roster.h"
#include "libqm/transport/cluster_update.h"
#include "libqm/transport/seal.h"
#include "storage/store.h"
#include "storage/system.h"

namespace qm {
namespace {

std::size_t define_first_objects(Transaction& tx, const ManagerSettings& settings) {
    const std::size_t count = create_default_objects(tx);
    Object self = manager_object(tx);
    for (const auto& [attribute, value] : settings.attributes) self.set(attribute, value);
    save_object(tx, std::move(self));
    if (!settings.port) return count;
    Object listener{.type = ObjectType::listener, .name = "SYSTEM.LISTENER.TCP.1"};
    listener.set("PORT", std::to_string(*settings.port));
    listener.set("CONTROL", "QMGR");
    save_object(tx, std::move(listener));
    return count + 1;
}

std::size_t fill_manager_folder(const Home& home, const storage::Path& folder, std::string_view name,
                                const ManagerSettings& settings) {
    storage::Store::create(folder);
    Manager manager{home, std::string{name}, std::make_unique<ManagerStore>(folder)};
    storage::Transaction first{manager.store()};
    first.put_record(Identity::record_kind, "", storage::encode(new_identity(name)));
    first.commit();
    Transaction tx{manager};
    const std::size_t count = define_first_objects(tx, settings);
    audit(tx, {"create", manager.name(),
               settings.group ? fmt::format("shared with group {}", *settings.group) : ""});
    tx.commit();
    return count;
}

/// Applies `change` to the manager's identity, and keeps the result if it returns true.
bool change_identity(Manager& manager, const char* action, auto change) {
    Transaction tx{manager};
    require_rights(tx, {RequiredAuthority::on_manager(Authority::ctrl)});
    Identity identity = tx.identity();
    if (!change(identity, tx)) return false;
    tx.save("", identity);
    tx.store().wake_every_consumer();
    audit(tx, {action, manager.name()});
    tx.commit();
    return true;
}

void require_not_started(const Identity& identity) {
    if (identity.status == ManagerStatus::running && identity.started_explicitly)
        throw Error{Reason::object_in_use, fmt::format("queue manager {} is running", identity.name),
                    fmt::format("End it first: endmqm {}", shell_quoted(identity.name))};
}

/// The messages on its queues, in their archives and in its topics' logs. A cluster's updates are nobody's.
std::uint64_t messages_held(Transaction& tx) {
    std::uint64_t count = 0;
    for (const Object& queue : list_objects(tx, ObjectClass::queue)) {
        if (queue.type != ObjectType::local_queue) continue;
        count += tx.store().state(archive_of(queue.name)).depth;
        count += queue.name != cluster_transmit_queue
                     ? queue_depth(tx, queue.name)
                     : count_selected(tx, visible_lanes(tx, queue.name),
                                      {.descriptor_test = std::not_fn(is_cluster_update)});
    }
    for (const Object& topic : list_objects(tx, ObjectClass::topic))
        count += tx.store().state(Log::lane_of(topic.name)).depth;
    return count;
}

/// A manager works without strmqm, so one that was never started may well be somebody's.
void require_unused(Transaction& tx) {
    if (tx.identity().status != ManagerStatus::running) return;
    std::string use;
    if (const std::uint64_t held = messages_held(tx)) use = "holds " + counted(held, "message");
    if (const OpenHandles handles{tx.manager()}; !handles.all().empty())
        use = fmt::format("{} (process {}) has {} open", handles.all().front().application,
                          handles.all().front().process, handles.all().front().name);
    if (!use.empty())
        throw Error{Reason::object_in_use,
                    fmt::format("queue manager {} is running, and {}", tx.manager_name(), use),
                    fmt::format("End it first: endmqm {}", shell_quoted(tx.manager_name()))};
}

/// Ends the manager, so that connections that are still open store nothing more in it.
void retire(const Home& home, std::string_view name) {
    Manager manager{home, name, Manager::Need::any_state};
    require_owner(manager, "delete it");
    try {
        change_identity(manager, "end", [&](Identity& identity, Transaction& tx) {
            require_not_started(identity);
            require_unused(tx);
            identity.status = ManagerStatus::ended_normally;
            return true;
        });
    } catch (const storage::Failure& failure) {
        // Nobody can store anything in a damaged store or on a full disk, and both must be deletable.
        using enum storage::Failure::Kind;
        if (failure.kind() != damaged && failure.kind() != disk_full) throw;
    }
}

}  // namespace

Identity new_identity(std::string_view name) {
    const Time now = storage::system().now();
    Identity identity{.name = std::string{name},
                      .created = now,
                      .started = now,
                      .incarnation = new_incarnation(),
                      .owner_uid = ::geteuid(),
                      .owner_name = current_user_name()};
    storage::system().randomize(identity.secret_key);
    identity.public_key = public_key_of(identity.secret_key);
    return identity;
}

MessageId new_incarnation() {
    MessageId incarnation;
    storage::system().randomize(incarnation.bytes);
    return incarnation;
}

std::size_t create_manager(const Home& home, std::string_view name, const ManagerSettings& settings) {
    if (!is_valid_name(name))
        throw Error{Reason::object_name_error,
                    fmt::format("'{}' cannot name a queue manager", printable(name))};
    const auto exists = [&] {
        return Error{Reason::object_already_exists,
                     fmt::format("queue manager {} exists in {}", name, home.path().native())};
    };
    if (home.has(name)) throw exists();
    prepare_home(home, name);

    const storage::DraftFolder draft{home.managers_folder()};
    if (settings.group) share_manager(home, draft.path(), *settings.group);
    const std::size_t count = fill_manager_folder(home, draft.path(), name, settings);
    if (!storage::Store::publish(draft, home.manager_folder(name))) throw exists();
    if (settings.make_default) home.set_default_manager(name);
    return count;
}

bool start_manager(const Home& home, std::string_view name) {
    Manager manager{home, name, Manager::Need::any_state};
    const bool started = change_identity(manager, "start", [](Identity& identity, Transaction& tx) {
        if (identity.status == ManagerStatus::running && identity.started_explicitly) return false;
        identity.status = ManagerStatus::running;
        identity.started_explicitly = true;
        identity.started = tx.now();
        set_command_server(tx, manager_object(tx).is("SCMDSERV", "QMGR"));
        return true;
    });
    if (started) Connection{manager}.forward_change();
    return started;
}

std::size_t reset_manager_defaults(const Home& home, std::string_view name) {
    Manager manager{home, name, Manager::Need::any_state};
    require_owner(manager, "reset its SYSTEM objects");
    Transaction tx{manager};
    require_not_started(tx.identity());
    const std::size_t count = reset_default_objects(tx);
    audit(tx, {"reset defaults", manager.name()});
    tx.commit();
    return count;
}

bool end_manager(const Home& home, std::string_view name, ManagerStatus how) {
    Manager manager{home, name, Manager::Need::any_state};
    return change_identity(manager, "end", [&](Identity& identity, Transaction& /*tx*/) {
        identity.started_explicitly = false;
        return std::exchange(identity.status, how) == ManagerStatus::running;
    });
}

void delete_manager(const Home& home, std::string_view name) {
    retire(home, name);
    // It leaves its place in one step, and the draft's destructor removes the files.
    const storage::DraftFolder grave{home.managers_folder()};
    storage::move_durably(home.manager_folder(name), grave.path());
    remove_backlog_note(home, name);
    if (home.default_manager() == name) home.set_default_manager("");
}

ManagerSummary describe_manager(const Home& home, std::string_view name) {
    Manager manager{home, name, Manager::Need::any_state};
    const Snapshot tx{manager};
    return {manager.name(), tx.identity().status, tx.identity().created};
}

}  // namespace qm

#include "libqm/admin/backup.h"

#include <fmt/format.h>
#include <unistd.h>

#include "libqm/admin/sharing.h"
#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/define/channel_control.h"
#include "libqm/jobs/job_record.h"
#include "libqm/jobs/routing_tasks.h"
#include "libqm/manager/transaction.h"
#include "libqm/manager/user.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "storage/files/ownership.h"

namespace qm {
namespace {

namespace fs = std::filesystem;

Error backup_exists(const fs::path& file) {
    return {Exit::refused, fmt::format("{} exists", file.native()),
            "Choose another name, or replace it with --force."};
}

void check_backup_target(const Home& home, const fs::path& target, IfPresent if_present) {
    if (!fs::is_directory(target.parent_path()))
        throw Error{Exit::refused, fmt::format("there is no folder {}", target.parent_path().native()),
                    "Create it first."};
    for (const fs::path& own : {home.managers_folder(), home.spool_folder()})
        if (target.native().starts_with((fs::weakly_canonical(own) / "").native()))
            throw Error{Exit::refused, fmt::format("{} is among the managers' own files", target.native()),
                        "Keep backups outside QM_HOME."};
    const auto status = storage::file_status(target);
    if (status && !status->regular)
        throw Error{Exit::refused, fmt::format("{} is not a regular file", target.native()),
                    "Give the name of a file."};
    if (status && if_present == IfPresent::refuse) throw backup_exists(target);
}

/// Reports damage that `read` meets as a fault of the file that the user gave.
auto reading_backup(const fs::path& file, const auto& read) {
    try {
        return read();
    } catch (const storage::Failure& failure) {
        if (failure.kind() != storage::Failure::Kind::damaged) throw;
        throw Error{Exit::refused, fmt::format("{} is not a sound backup: {}", file.native(), failure.what()),
                    "Nothing has changed. Give a file that qmadmin backup wrote."};
    }
}

std::string manager_in(const storage::Backup& backup) {
    std::string name = storage::decode<Identity>(backup.record(Identity::record_kind, "").value_or("")).name;
    if (!is_valid_name(name)) storage::codec::malformed();
    return name;
}

Error manager_in_the_way(const Home& home, std::string_view name) {
    return {
        Reason::object_already_exists,
        fmt::format("queue manager {} exists in {}", name, home.path().native()),
        "To replace it, and lose all that it has received since the backup, add --force. To look inside the "
        "backup, restore it into another QM_HOME."};
}

/// What the manager that is to be replaced says of itself, if it can still say.
std::optional<Identity> present_identity(Manager& manager) {
    try {
        return Snapshot{manager}.identity();
    } catch (const storage::Failure& failure) {
        if (failure.is_passing()) throw;
    } catch (const Error&) {
        return std::nullopt;  // The folder holds another manager's store.
    }
    return std::nullopt;
}

/// Makes an unpacked backup a manager of this home. It runs unless it replaces one that has been ended.
void revive(Manager& manager, const std::optional<Identity>& replaced, const std::string& origin) {
    Transaction tx{manager};
    Identity identity = tx.identity();
    identity.incarnation = new_incarnation();
    identity.status = replaced ? replaced->status : ManagerStatus::running;
    identity.started_explicitly = replaced && replaced->started_explicitly;
    identity.owner_uid = replaced ? replaced->owner_uid : ::geteuid();
    identity.owner_name = replaced ? replaced->owner_name : current_user_name();
    tx.save("", identity);
    tx.commit();

    Transaction next{manager};
    next.store().clear_dead_staging();
    note_restore(next);
    stop_restored_tasks(next);
    audit(next, {"restore", manager.name(), origin});
    next.commit();
}

std::unique_ptr<storage::Backup> open_backup(const storage::Path& file) {
    if (!fs::is_regular_file(file))
        throw Error{Exit::refused,
                    fmt::format("{} {}", file.native(),
                                fs::exists(file) ? "is not a regular file" : "does not exist"),
                    "Give a file that qmadmin backup wrote."};
    // To SQLite, some relative paths are not the names of files.
    return reading_backup(file, [&] { return std::make_unique<storage::Backup>(fs::absolute(file)); });
}

}  // namespace

storage::Inspection verify_backup(const fs::path& file) {
    return open_backup(file)->verify();
}

BackupSummary back_up(Manager& manager, const fs::path& file, IfPresent if_present,
                      const std::function<void(std::uint64_t)>& progress) {
    require_owner(manager, "back it up");
    const fs::path target = fs::weakly_canonical(fs::absolute(file));
    check_backup_target(manager.home(), target, if_present);
    Connection{manager}.receive();
    const auto messages =
        storage::write_backup(manager.store(), target, if_present == IfPresent::replace, progress);
    if (!messages) throw backup_exists(target);
    return {manager.name(), storage::Backup{target}.taken(), *messages};
}

BackupSummary restore(const Home& home, const fs::path& file, const RestoreOptions& options) {
    const auto backup = open_backup(file);
    const std::string name = reading_backup(file, [&] { return manager_in(*backup); });
    if (!options.manager.empty() && options.manager != name)
        throw Error{
            Exit::refused,
            fmt::format("{} is a backup of {}, not of {}", file.native(), name, printable(options.manager)),
            "A manager keeps its name, by which its peers know it."};
    if (home.has(name) && options.if_present == IfPresent::refuse) throw manager_in_the_way(home, name);

    const fs::path folder = home.manager_folder(name);
    std::optional<Manager> replaced;
    if (storage::file_status(folder)) {
        require_owner(replaced.emplace(home, name, std::make_unique<ManagerStore>(folder)), "restore it");
        if (options.group && options.group != storage::sharing_group(folder))
            throw Error{Exit::refused, fmt::format("{} exists, and is not shared with that group", name),
                        "To change its group, delete it first."};
    }
    prepare_home(home, name);
    const storage::DraftFolder draft{home.managers_folder()};
    if (replaced) storage::copy_ownership(folder, draft.path());
    if (!replaced && options.group) share_manager(home, draft.path(), *options.group);

    BackupSummary summary{name, backup->taken(),
                          reading_backup(file, [&] { return backup->unpack(draft.path()); })};
    {
        const auto identity = replaced ? present_identity(*replaced) : std::nullopt;
        Manager restored{home, name, std::make_unique<ManagerStore>(draft.path())};
        revive(restored, identity,
               fmt::format("from {}, taken {}", fs::absolute(file).native(), to_string(summary.taken)));
        Snapshot tx{restored, Manager::Need::any_state};
        summary.unfinished_jobs = stored_jobs(tx);
        std::erase_if(summary.unfinished_jobs, std::mem_fn(&Job::has_ended));
    }
    if (replaced) {
        storage::replace_store(replaced->store(), draft.path());
    } else if (!storage::Store::publish(draft, folder)) {
        throw manager_in_the_way(home, name);
    }
    return summary;
}

}  // namespace qm

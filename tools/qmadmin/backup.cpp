#include "libqm/admin/backup.h"

#include "libqm/base/text.h"
#include "libqm/channels/connection.h"
#include "libqm/rights/accounts.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/progress.h"
#include "tools/qmadmin/subcommands.h"

namespace qm::cli {
namespace {

struct FileOptions {
    std::string file;
    bool force = false;
    std::optional<std::uint32_t> group;

    [[nodiscard]] IfPresent if_present() const { return force ? IfPresent::replace : IfPresent::refuse; }
    [[nodiscard]] const std::string& path() const {
        if (file == "-")
            throw Error{Exit::usage, "a backup is a file, and cannot be a stream", "Give a file's name."};
        return file;
    }
};

int run_backup(const ManagerOption& chosen, const FileOptions& options) {
    Manager manager = chosen.open(Manager::Need::any_state);
    catch_interrupts();
    Progress progress{"bytes copied"};
    const BackupSummary summary =
        back_up(manager, options.path(), options.if_present(), [&](std::uint64_t bytes) {
            if (interrupted()) throw Error{Exit::try_later, "interrupted, and no backup is made"};
            progress.update(bytes);
        });
    progress.clear();
    note(fmt::format("backed up {}, with {}, to {}", summary.manager, counted(summary.messages, "message"),
                     options.file));
    return status(Exit::done);
}

int run_restore(const ManagerOption& chosen, const FileOptions& options) {
    const Home home = Home::from_environment();
    const BackupSummary summary =
        restore(home, options.path(), {chosen.name(), options.if_present(), options.group});
    note(fmt::format("restored {}, with {}, as it was at {}", summary.manager,
                     counted(summary.messages, "message"), to_string(summary.taken)));
    for (const Job& job : summary.unfinished_jobs)
        warn(
            fmt::format("job {} had not ended, and may have sent more to {} since\nSee what has arrived "
                        "before you resume it. To give it up: {}",
                        job.number, job.destination, job.command("undo", summary.manager)));
    Manager manager{home, summary.manager, Manager::Need::any_state};
    Connection{manager}.forward_change();
    return status(Exit::done);
}

}  // namespace

void add_backup(Command& qmadmin, const ManagerOption& manager) {
    const auto options = std::make_shared<FileOptions>();
    Command& command = qmadmin.subcommand("backup", "write the manager to one file");
    command
        .describe(
            "Writes the manager's messages, definitions, rights and keys as they are at one instant, while "
            "other commands go on. The file is verified before it appears. It holds the private key and the "
            "bodies unencrypted, so only its owner may read it.")
        .example("Keep a backup for each day of the week",
                 "qmadmin backup QM1-$(date +%a).backup -m QM1 --force");
    command.option("FILE", "", options->file, "The file to write.").required().completes(Completion::file);
    command.flag("--force", options->force, "Replace the file if it exists, once the new backup is whole.");
    command.action([&manager, options] { return run_backup(manager, *options); });
}

void add_restore(Command& qmadmin, const ManagerOption& manager) {
    const auto options = std::make_shared<FileOptions>();
    Command& command = qmadmin.subcommand("restore", "make a manager what it was at a backup");
    command
        .describe(
            "Verifies the backup and then restores it, whole or not at all, whether the manager is sound, "
            "damaged or gone. The backup says which manager it is; -m only checks that. Commands that are "
            "using the manager fail with 75.\n\n"
            "Messages that were got since the backup are back, and those put since are lost. A sender "
            "channel with messages in the backup may have delivered them, so it waits for RESET CHANNEL.")
        .example("Go back to a backup", "qmadmin restore QM1.backup -m QM1 --force");
    command.option("FILE", "", options->file, "The backup.").required().completes(Completion::file);
    command.flag("--force", options->force, "Replace the manager if it exists.");
    command.option(
        "--group", "GROUP", [options](const std::string& group) { options->group = require_group(group); },
        "Share a manager that is gone with this group, as crtmqm does.");
    command.action([&manager, options] { return run_restore(manager, *options); });
}

}  // namespace qm::cli

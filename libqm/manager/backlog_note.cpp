#include "libqm/manager/backlog_note.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "storage/failure.h"
#include "storage/files/file.h"
#include "storage/files/ownership.h"
#include "storage/system.h"

// A note is one line: "?", or the peers' names with a blank on each side. It is overwritten in place, so
// anything after the line is left over.

namespace qm {
namespace {

/// Only a restart of the machine can have lost a note. So after one, every manager gets a note, and the
/// folder then says which start of the machine its notes are good for.
void renew_after_restart(const Home& home) {
    const std::filesystem::path stamp = backlog_folder(home) / ".boot";
    const std::string boot = storage::system().boot_id();
    if (storage::read_file(stamp) == boot) return;
    try {
        for (const std::string& folder : storage::list_folder(home.managers_folder()))
            write_backlog_note(home, from_file_name(folder), {.unexamined = true});
        storage::File::open_or_create(stamp).write_at(0, boot);
    } catch (const storage::Failure&) {
        return;  // The notes that are there still serve, and the next command tries again.
    }
}

}  // namespace

std::filesystem::path backlog_folder(const Home& home) {
    return home.managers_folder() / ".backlog";
}

void write_backlog_note(const Home& home, std::string_view manager, const BacklogNote& note) {
    storage::make_folder(backlog_folder(home), storage::Permissions::as_parent);
    storage::File::open_or_create(backlog_folder(home) / to_file_name(manager))
        .write_at(0, note.unexamined ? "?\n" : fmt::format(" {} \n", fmt::join(note.peers, " ")));
}

void remove_backlog_note(const Home& home, std::string_view manager) {
    storage::remove_file(backlog_folder(home) / to_file_name(manager));
}

std::vector<std::string> managers_with_backlog(const Home& home) {
    renew_after_restart(home);
    std::vector<std::string> names = storage::list_folder(backlog_folder(home));
    std::erase_if(names, [&](const std::string& name) {
        return storage::is_closed_to_user(home.managers_folder() / name);
    });
    for (std::string& name : names) name = from_file_name(name);
    return names;
}

bool may_have_backlog_for(const Home& home, std::string_view manager, std::string_view peer) {
    const auto note = storage::read_file(backlog_folder(home) / to_file_name(manager));
    if (!note) return false;
    return !note->starts_with(' ') || note->find(fmt::format(" {} ", peer)) < note->find('\n');
}

}  // namespace qm

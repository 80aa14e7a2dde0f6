#include "libqm/manager/backlog_note.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "storage/files/file.h"

// A note is one line: "?", or the peers' names with a blank on each side. It is overwritten in place, so
// anything after the line is left over.

namespace qm {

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
    std::vector<std::string> names = storage::list_folder(backlog_folder(home));
    for (std::string& name : names) name = from_file_name(name);
    return names;
}

bool may_have_backlog_for(const Home& home, std::string_view manager, std::string_view peer) {
    const auto note = storage::read_file(backlog_folder(home) / to_file_name(manager));
    if (!note) return false;
    return !note->starts_with(' ') || note->find(fmt::format(" {} ", peer)) < note->find('\n');
}

}  // namespace qm

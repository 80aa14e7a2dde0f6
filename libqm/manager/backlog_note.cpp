#include "libqm/manager/backlog_note.h"

#include <algorithm>
#include <utility>

#include "libqm/base/names.h"
#include "storage/failure.h"
#include "storage/files/file.h"
#include "storage/files/ownership.h"
#include "storage/system.h"

// A note is a set of empty files, so that one listing reads all the notes of a home. Their names are the
// manager's, followed by a line of the note: nothing if it is unexamined, "+PEER", or "=LEAD".

namespace qm {
namespace {

constexpr char peer_sign = '+';
constexpr char lead_sign = '=';

std::string note_line(char sign, std::string_view name) {
    return sign + to_file_name(name);
}

/// The manager's part of a file's name, and the line.
std::pair<std::string_view, std::string_view> split_note_file(std::string_view file) {
    const auto end =
        std::ranges::find_if(file, [](char one) { return one == peer_sign || one == lead_sign; });
    return {{file.begin(), end}, {end, file.end()}};
}

void add_note_file(const Home& home, const std::string& file) {
    storage::make_folder(backlog_folder(home), storage::Permissions::as_parent);
    storage::File::open_or_create(backlog_folder(home) / file);
}

/// Only a restart of the machine can have lost a note. So after one, every manager gets a note, and the
/// folder then says which start of the machine its notes are good for.
void renew_after_restart(const Home& home) {
    const std::filesystem::path stamp = backlog_folder(home) / ".boot";
    const std::string boot = storage::system().boot_id();
    if (storage::read_file(stamp) == boot) return;
    try {
        for (const std::string& folder : storage::list_folder(home.managers_folder()))
            note_new_backlog(home, from_file_name(folder));
        storage::File::open_or_create(stamp).write_at(0, boot);
    } catch (const storage::Failure&) {
        return;  // The notes that are there still serve, and the next command tries again.
    }
}

}  // namespace

std::filesystem::path backlog_folder(const Home& home) {
    return home.managers_folder() / ".backlog";
}

void note_new_backlog(const Home& home, std::string_view manager) {
    add_note_file(home, to_file_name(manager));
}

void write_backlog_note(const Home& home, std::string_view manager, const BacklogNote& note) {
    const std::string own = to_file_name(manager);
    std::set<std::string> missing;
    if (note.unexamined) missing.insert(own);
    for (const std::string& peer : note.peers) missing.insert(own + note_line(peer_sign, peer));
    for (const std::string& lead : note.leads) missing.insert(own + note_line(lead_sign, lead));

    std::vector<std::string> outdated;
    for (const std::string& file : storage::list_folder(backlog_folder(home))) {
        const auto [owner, line] = split_note_file(file);
        if (owner == own && missing.erase(file) == 0 && !(note.partial && line.starts_with(lead_sign)))
            outdated.push_back(file);
    }
    // In this order, a crash leaves the note too wide.
    for (const std::string& file : missing) add_note_file(home, file);
    for (const std::string& file : outdated) storage::remove_file(backlog_folder(home) / file);
}

void remove_backlog_note(const Home& home, std::string_view manager) {
    write_backlog_note(home, manager, {});
}

Backlog::Backlog(Home home) : home_(std::move(home)) {
    renew_after_restart(home_);
    files_ = storage::list_folder(backlog_folder(home_));
}

std::set<std::string> Backlog::managers() const {
    return with_line([](std::string_view /*line*/) { return true; });
}

std::set<std::string> Backlog::unexamined() const {
    return with_line([](std::string_view line) { return line.empty(); });
}

std::set<std::string> Backlog::waiting_for(std::string_view peer) const {
    const std::string wanted = note_line(peer_sign, peer);
    return with_line([&](std::string_view line) { return line.empty() || line == wanted; });
}

std::set<std::string> Backlog::depending_on(std::string_view lead) const {
    const std::string wanted = to_file_name(lead);
    return with_line([&](std::string_view line) {
        return line.empty() || line.substr(1) == wanted || line.substr(1) == BacklogNote::anywhere;
    });
}

std::set<std::string> Backlog::with_line(const std::function<bool(std::string_view)>& is_wanted) const {
    std::set<std::string> names;
    for (const std::string& file : files_)
        if (const auto [owner, line] = split_note_file(file); is_wanted(line))
            names.insert(from_file_name(owner));
    std::erase_if(names, [&](const std::string& name) {
        return storage::is_closed_to_user(home_.manager_folder(name));
    });
    return names;
}

}  // namespace qm

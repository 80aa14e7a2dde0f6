#pragma once

#include <set>
#include <string>
#include <vector>

#include "libqm/manager/home.h"

namespace qm {

/// A small file that says that a manager's channels have unfinished work. It lets a reader find what waits
/// for it without opening every store of the home.
///
/// Notes are not synced: after a restart of the machine, every manager counts as having one. Remove or narrow
/// one only during a write transaction on its manager, or in its forwarding turn if it has been ended.
struct BacklogNote {
    /// Nobody has yet worked out where the work goes.
    bool unexamined = false;
    /// The managers for which messages wait.
    std::set<std::string> peers;
};

std::filesystem::path backlog_folder(const Home& home);
void write_backlog_note(const Home& home, std::string_view manager, const BacklogNote& note);
void remove_backlog_note(const Home& home, std::string_view manager);
/// The managers that have a note, and that this user may open.
std::vector<std::string> managers_with_backlog(const Home& home);
/// Whether the note of `manager` leaves it possible that messages wait there for `peer`.
bool may_have_backlog_for(const Home& home, std::string_view manager, std::string_view peer);

}  // namespace qm

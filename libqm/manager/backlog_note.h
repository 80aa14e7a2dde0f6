#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "libqm/manager/home.h"

namespace qm {

/// Says what unfinished work a manager's channels have. It lets a reader find what waits for it, and a change
/// find what it may have mended, without opening every store of the home.
///
/// Notes are not synced: after a restart of the machine, every manager counts as having one. Remove or narrow
/// one only during a write transaction on its manager, or in its forwarding turn if it has been ended.
struct BacklogNote {
    /// Among the `leads`: a change to any manager may help.
    static constexpr const char* anywhere = "*";

    /// Nobody has yet worked out where the work goes.
    bool unexamined = false;
    /// The managers for which messages wait.
    std::set<std::string> peers;
    /// Where else a change may mend a stalled channel: see `Leads`.
    std::set<std::string> leads;
    /// Only some channels were looked at, so the leads of the note before still count.
    bool partial = false;
};

std::filesystem::path backlog_folder(const Home& home);
/// Makes the manager's note `unexamined`.
void note_new_backlog(const Home& home, std::string_view manager);
void write_backlog_note(const Home& home, std::string_view manager, const BacklogNote& note);
void remove_backlog_note(const Home& home, std::string_view manager);

/// The notes of a home, as they were at one time. Its answers leave out managers that this user may not open.
class Backlog {
public:
    explicit Backlog(Home home);

    [[nodiscard]] std::set<std::string> managers() const;
    [[nodiscard]] std::set<std::string> unexamined() const;
    /// The managers on which messages may wait for `peer`.
    [[nodiscard]] std::set<std::string> waiting_for(std::string_view peer) const;
    /// Those, and the managers with a channel that a change at this lead may mend.
    [[nodiscard]] std::set<std::string> depending_on(std::string_view lead) const;

private:
    std::set<std::string> with_line(const std::function<bool(std::string_view)>& is_wanted) const;

    Home home_;
    std::vector<std::string> files_;
};

}  // namespace qm

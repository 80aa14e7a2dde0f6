#include "libqm/manager/user.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "libqm/base/text.h"
#include "libqm/manager/manager_store.h"
#include "storage/files/file.h"
#include "storage/files/ownership.h"

namespace qm {
namespace {

/// What id(1) prints, without its last character. A static command cannot call getpwuid or getgrgid: it would
/// miss names from LDAP and the like. Rights depend on the answer, so PATH has no say in it.
std::string ask_id(std::string option) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) return {};
    const storage::File from_child{ends[0], "id"};
    storage::File to_parent{ends[1], "id"};

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, to_parent.descriptor(), STDOUT_FILENO);
    ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    std::string program = "/usr/bin/id";
    const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
    pid_t child = 0;
    const int failure = ::posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) return {};
    to_parent = {};

    std::string answer;
    std::array<char, 4096> piece{};
    while (const ssize_t length = ::read(from_child.descriptor(), piece.data(), piece.size())) {
        if (length > 0) answer.append(piece.data(), static_cast<std::size_t>(length));
        if (length < 0 && errno != EINTR) break;
    }
    ::waitpid(child, nullptr, 0);
    if (!answer.empty()) answer.pop_back();
    return answer;
}

std::vector<std::string> look_up_groups() {
    std::vector<gid_t> ids(static_cast<std::size_t>(std::max(::getgroups(0, nullptr), 0)));
    ids.resize(static_cast<std::size_t>(std::max(::getgroups(static_cast<int>(ids.size()), ids.data()), 0)));
    ids.push_back(::getegid());
    // A group's name may hold blanks.
    std::vector<std::string> groups = split(ask_id("-Gnz"), '\0');
    for (const gid_t id : ids) groups.push_back(std::to_string(id));
    return groups;
}

}  // namespace

std::string current_user_name() {
    static const std::string name = ::geteuid() == 0 ? "root" : ask_id("-un");
    return name.empty() ? std::to_string(::geteuid()) : name;
}

const std::vector<std::string>& current_groups() {
    static const std::vector<std::string> groups = look_up_groups();
    return groups;
}

std::string current_user_name(const Identity& identity) {
    return ::geteuid() == identity.owner_uid ? identity.owner_name : current_user_name();
}

bool holds_every_right(const Manager& manager) {
    return storage::is_root_or_owner_of(manager.store().folder(), ::geteuid());
}

}  // namespace qm

#include "libqm/manager/user.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "storage/files/file.h"

namespace qm {
namespace {

/// Asks id(1). A static command cannot call getpwuid: it would miss users from LDAP and the like.
std::string look_up_user_name() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) return {};
    const storage::File from_child{ends[0], "id"};
    storage::File to_parent{ends[1], "id"};

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, to_parent.descriptor(), STDOUT_FILENO);
    ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    std::string program = "id";
    std::string option = "-un";
    const std::array<char*, 3> arguments{program.data(), option.data(), nullptr};
    pid_t child = 0;
    const int failure = ::posix_spawnp(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) return {};
    to_parent = {};

    std::array<char, 256> line{};
    const ssize_t length = ::read(from_child.descriptor(), line.data(), line.size());
    ::waitpid(child, nullptr, 0);
    return length > 1 ? std::string{line.data(), static_cast<std::size_t>(length - 1)} : std::string{};
}

}  // namespace

std::string current_user_name() {
    static const std::string name = ::geteuid() == 0 ? "root" : look_up_user_name();
    return name.empty() ? std::to_string(::geteuid()) : name;
}

std::string current_user_name(const Identity& identity) {
    return ::geteuid() == identity.owner_uid ? identity.owner_name : current_user_name();
}

}  // namespace qm

#include "libqm/admin/sharing.h"

#include <fmt/format.h>
#include <unistd.h>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/manager/backlog_note.h"
#include "libqm/state/bulletin.h"
#include "libqm/transport/peers.h"
#include "storage/files/ownership.h"

namespace qm {
namespace {

using storage::GroupAccess;

void share_home(const Home& home, std::uint32_t group) {
    storage::make_folder(backlog_folder(home), storage::Permissions::as_parent);
    const storage::Path root = std::filesystem::canonical(home.path());
    if (!storage::is_open_to_group(root, group)) storage::share(root, group, GroupAccess::read);
    if (const auto name = home.default_manager()) home.set_default_manager(*name);  // It takes the new group.
    storage::share(home.managers_folder(), group, GroupAccess::read);
    for (const storage::Path& folder : {connections_folder(home), bulletins_folder(home)})
        if (storage::file_status(folder)) storage::share_tree(folder, group, GroupAccess::read);
    storage::share_tree(backlog_folder(home), group, GroupAccess::read_write);
    storage::share_tree(std::filesystem::canonical(home.spool_folder()), group, GroupAccess::read_write);
}

}  // namespace

void prepare_home(const Home& home, std::string_view manager) {
    storage::make_folder(home.managers_folder(), storage::Permissions::owner_only);
    storage::make_folder(home.spool_folder(), storage::Permissions::owner_only);
    storage::make_folder(home.inbox(manager), storage::Permissions::as_parent);
}

void share_manager(const Home& home, const std::filesystem::path& folder, std::uint32_t group) {
    if (::geteuid() != 0 && ::getegid() != group && ::group_member(group) == 0)
        throw Error{Reason::not_authorized, fmt::format("you are not in group {}", group),
                    "The owner must be in the group, to use the files that members create."};
    // The spool is shared last, so it tells that the whole home is.
    const auto present = storage::sharing_group(home.spool_folder());
    if (present && *present != group)
        throw Error{Exit::refused,
                    fmt::format("QM_HOME {} is shared with group {}, and can have only one",
                                home.path().native(), *present),
                    "Use that group, and tell users apart with setmqaut; or use another QM_HOME."};
    if (!present) share_home(home, group);
    storage::share(folder, group, GroupAccess::read_write);
}

std::optional<std::string> obstacle_to_members(const Home& home, std::uint32_t group) {
    for (storage::Path above = std::filesystem::canonical(home.path()); above.has_relative_path();
         above = above.parent_path())
        if (!storage::is_open_to_group(above, group))
            return fmt::format(
                "members cannot reach QM_HOME, as {} is closed to them\n"
                "Move QM_HOME, or let them pass: chmod o+x {}",
                above.native(), shell_quoted(above.native()));
    return std::nullopt;
}

}  // namespace qm

#pragma once

#include "storage/files/file.h"

// Who may use a folder. What is later created in it follows it: see file.h.

namespace qm::storage {

using GroupId = std::uint32_t;

bool is_root_or_owner_of(const Path& folder, std::uint32_t user);
/// Whether the folder exists, and this process may not enter it.
bool is_closed_to_user(const Path& folder);
/// Whether the folder's permissions let any member of the group pass through it.
bool is_open_to_group(const Path& folder, GroupId group);
/// The group that `share` has let write in the folder, if any.
std::optional<GroupId> sharing_group(const Path& folder);

enum class GroupAccess { read, read_write };
/// Hands a file or a folder to a group, with this access. Symbolic links and missing files are passed over.
void share(const Path& path, GroupId group, GroupAccess access);
/// The same, for all that the folder holds too.
void share_tree(const Path& folder, GroupId group, GroupAccess access);
/// Gives a folder the owner, group and permissions of another.
void copy_ownership(const Path& model, const Path& folder);

}  // namespace qm::storage

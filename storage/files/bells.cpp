#include "storage/files/bells.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <string>

#include "storage/failure.h"

namespace qm::storage {
namespace {

constexpr std::uint64_t bell_count = 1024;

std::string bell_path(const Path& store_folder, std::string_view queue) {
    if (queue == every_queue) return store_folder.native() + "/bells/all";
    return fmt::format("{}/bells/{}", store_folder.native(),
                       XXH3_64bits(queue.data(), queue.size()) % bell_count);
}

}  // namespace

void ring_bell(const Path& store_folder, std::string_view queue) {
    ::utimensat(AT_FDCWD, bell_path(store_folder, queue).c_str(), nullptr, AT_SYMLINK_NOFOLLOW);
}

std::optional<Path> hang_bell(const Path& store_folder, std::string_view queue) {
    const Path path = bell_path(store_folder, queue);
    try {
        if (file_status(path)) return path;
        // Making the folder would bring back that of a manager which has just been deleted.
        if (!file_status(store_folder)) return std::nullopt;
        make_folder(path.parent_path(), Permissions::as_parent);
        File::open_or_create(path);
        return path;
    } catch (const Failure&) {
        return std::nullopt;
    }
}

}  // namespace qm::storage

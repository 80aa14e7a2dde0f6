#include "storage/failure.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstring>

namespace qm::storage {

Failure Failure::from_errno(int number, std::string_view action, const std::filesystem::path& path) {
    Kind kind = Kind::io;
    if (number == ENOSPC || number == EDQUOT || number == EFBIG) kind = Kind::disk_full;
    if (number == EACCES || number == EPERM) kind = Kind::denied;
    return {kind, fmt::format("cannot {} {}: {}", action, path.native(), std::strerror(number))};
}

}  // namespace qm::storage

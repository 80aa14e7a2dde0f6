#include "storage/system.h"

#include <sys/random.h>

#include <cerrno>

#include "storage/failure.h"
#include "storage/files/file.h"

namespace qm::storage {
namespace {

System* replaced_system =
    nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables): the test seam

}  // namespace

Time System::now() {
    return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
}

std::string System::boot_id() {
    std::string id(36, '\0');
    const auto file = File::open("/proc/sys/kernel/random/boot_id", File::Access::read);
    id.resize(file ? file->read_at(0, id) : 0);
    return id;
}

void System::randomize(std::span<std::uint8_t> bytes) {
    while (!bytes.empty()) {
        const ssize_t got = ::getrandom(bytes.data(), bytes.size(), 0);
        if (got < 0 && errno != EINTR)
            throw Failure::from_errno(errno, "read", "the random number generator");
        if (got > 0) bytes = bytes.subspan(static_cast<std::size_t>(got));
    }
}

System& system() {
    static System real;
    return replaced_system != nullptr ? *replaced_system : real;
}

void replace_system(System* replacement) {
    replaced_system = replacement;
}

}  // namespace qm::storage

#include "libqm/mqi/head_start.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <string>

#include "storage/files/file.h"

namespace qm::mqi {

HeadStart::HeadStart() : thread_(::gettid()) {
    ::pthread_getcpuclockid(::pthread_self(), &clock_);
}

bool HeadStart::is_over() {
    timespec time{};
    if (::clock_gettime(clock_, &time) != 0) return true;
    const auto used = std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
    if (!first_used_) first_used_ = used;
    if (used - *first_used_ >= std::chrono::milliseconds{1}) return true;

    // The state follows the thread's name, which is in brackets. R is ready to run, and D waits for a disk.
    const std::string path = fmt::format("/proc/self/task/{}/stat", thread_);
    const storage::File file{::open(path.c_str(), O_RDONLY | O_CLOEXEC), path};
    std::string status(64, ' ');
    if (::read(file.descriptor(), status.data(), status.size()) <= 0) return true;
    const std::string state = status.substr(status.rfind(')') + 1, 2);
    return state != " R" && state != " D";
}

}  // namespace qm::mqi

#include "libqm/mqi/log.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "libqm/base/clock.h"
#include "libqm/base/text.h"

namespace qm::mqi {
namespace {

/// One write for each entry, so that processes can share the file.
void write_entry(const auto& compose) noexcept {
    const char* path = ::secure_getenv("QM_MQI_LOG");
    if (path == nullptr || *path == '\0') return;
    try {
        const std::string entry =
            fmt::format("{} {}.{} {}\n", to_string(current_time()), ::getpid(), ::gettid(), compose());
        const int file = ::open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
        if (file < 0) return;
        std::ignore = ::write(file, entry.data(), entry.size());
        ::close(file);
    } catch (const std::exception&) {
        return;  // A log must not fail a call.
    }
}

}  // namespace

void log_call(std::string_view verb, MQLONG completion, MQLONG reason, const Error* failure) noexcept {
    write_entry([&] {
        if (completion == MQCC_OK) return fmt::format("{} ok", verb);
        std::string entry = fmt::format("{} {} {}", verb, completion == MQCC_FAILED ? "failed" : "warns",
                                        to_string(Reason{reason}));
        if (failure != nullptr && *failure->what() != '\0') entry += ": " + printable(failure->what());
        if (failure != nullptr && !failure->cure().empty()) entry += "\n  " + failure->cure();
        return entry;
    });
}

void log_warning(std::string_view warning) noexcept {
    write_entry([&] { return fmt::format("warning: {}", warning); });
}

}  // namespace qm::mqi

#include "libqm/objects/handles.h"

#include <fmt/format.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <cerrno>

#include "libqm/base/clock.h"
#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/manager/manager_store.h"
#include "libqm/objects/cures.h"
#include "storage/codec.h"

namespace qm {
namespace {

/// The length of IBM's APPLTAG.
constexpr std::size_t longest_application_name = 28;

storage::Register handle_register(Manager& manager) {
    return {manager.store().folder() / "handles", storage::Register::Orphans::overwritten};
}

/// Each queue has a byte of this file, which the holder of exclusive input locks.
storage::Path exclusive_locks(Manager& manager) {
    return manager.store().folder() / "exclusive";
}

std::int64_t exclusive_byte(std::string_view queue) {
    return static_cast<std::int64_t>(XXH3_64bits(queue.data(), queue.size()) >> 2);
}

Error not_shared(Manager& manager, std::string_view queue) {
    return {Reason::object_in_use,
            fmt::format("queue {} is open for input, and one of the two opens is exclusive", queue),
            "See who has it: " + mqsc_line(manager.name(), "DISPLAY QSTATUS", queue, "TYPE(HANDLE)")};
}

}  // namespace

std::string HandleStatus::connection() const {
    return fmt::format("{:08X}{:08X}",
                       static_cast<std::uint32_t>(std::chrono::system_clock::to_time_t(connected)), process);
}

ListedHandle::ListedHandle(Manager& manager, std::string_view name, std::string_view queue,
                           std::int32_t access, const Opener& opener) {
    // Like the pid, this tells of the real process. A simulation's clock, which ticks when it is read, would
    // be read here in a process's first run and not in its replay.
    static const Time connected = std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
    const std::string_view application =
        opener.application.empty() ? program_invocation_short_name : opener.application;
    entry_ = handle_register(manager).add(storage::encode(
        HandleStatus{.name = std::string{name.substr(0, longest_name)},
                     .queue = std::string{queue},
                     .access = access,
                     .application = std::string{application.substr(0, longest_application_name)},
                     .process = ::getpid(),
                     .user = ::geteuid(),
                     .connected = connected,
                     .channel = std::string{opener.channel}}));
    if ((access & HandleStatus::input) != 0) require_shared_input(manager, queue);
}

void require_shared_input(Manager& manager, std::string_view queue) {
    const auto locks = storage::File::open(exclusive_locks(manager), storage::File::Access::read);
    if (locks && storage::find_lock(*locks, {exclusive_byte(queue), 1})) throw not_shared(manager, queue);
}

storage::RangeLock hold_exclusive_input(Manager& manager, std::string_view queue) {
    auto lock = storage::RangeLock::try_byte(exclusive_locks(manager), exclusive_byte(queue));
    if (!lock || OpenHandles{manager}.inputs(queue) > 1) throw not_shared(manager, queue);
    return std::move(*lock);
}

OpenHandles::OpenHandles(Manager& manager) {
    for (const storage::Register::Note& note : handle_register(manager).notes()) {
        if (!note.writer_lives) continue;
        auto handle = storage::decode<HandleStatus>(note.bytes);
        (handle.queue.empty() ? clients_ : handles_).push_back(std::move(handle));
    }
    std::ranges::sort(handles_, {}, [](const HandleStatus& handle) {
        return std::tie(handle.connected, handle.process, handle.queue, handle.access);
    });
}

std::size_t OpenHandles::inputs(std::string_view queue) const {
    return count(queue, HandleStatus::input);
}

std::size_t OpenHandles::outputs(std::string_view queue) const {
    return count(queue, HandleStatus::output);
}

std::size_t OpenHandles::count(std::string_view queue, std::int32_t access) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        handles_, [&](const HandleStatus& handle) { return handle.queue == queue && handle.has(access); }));
}

}  // namespace qm

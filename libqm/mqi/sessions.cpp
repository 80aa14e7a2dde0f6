#include "libqm/mqi/sessions.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "libqm/base/text.h"
#include "libqm/mqi/log.h"
#include "storage/sql/fork.h"
#include "storage/store.h"

namespace qm::mqi {
namespace {

struct SessionTable {
    std::mutex mutex;
    std::map<MQHCONN, std::shared_ptr<Session>> sessions;
    MQHCONN last = 0;
    /// The parent's, in a child. They are never used, and never destroyed.
    std::vector<std::shared_ptr<Session>> inherited;
};

void disown_in_child();

/// It is never destroyed: a program that exits without MQDISC is backed out as one that dies is.
SessionTable& session_table() {
    static SessionTable* const table = [] {
        ::pthread_atfork([] { session_table().mutex.lock(); }, [] { session_table().mutex.unlock(); },
                         disown_in_child);
        return new SessionTable;
    }();
    return *table;
}

/// A lock lasts for as long as any process has its descriptor, so a child would keep its parent's claims
/// alive. The numbers stay taken, as the inherited sessions still name them.
void drop_descriptors_within(const std::filesystem::path& folder) {
    std::error_code ignored;
    const std::string prefix = std::filesystem::canonical(folder, ignored) / "";
    if (prefix.empty()) return;
    // SQLite's own locks are not inherited, and a new connection shares the database's descriptor.
    const std::string database = storage::Store::database_path(prefix);
    const storage::File nothing{::open("/dev/null", O_RDONLY | O_CLOEXEC), "/dev/null"};
    for (const auto& entry : std::filesystem::directory_iterator{"/proc/self/fd", ignored}) {
        const auto number = static_cast<int>(parse_integer(entry.path().filename().native()).value_or(-1));
        const std::string path = std::filesystem::read_symlink(entry, ignored);
        if (path.starts_with(prefix) && !path.starts_with(database) && ::fcntl(number, F_GETFD) == FD_CLOEXEC)
            ::dup3(nothing.descriptor(), number, O_CLOEXEC);
    }
}

void disown_in_child() {
    SessionTable& table = session_table();
    const std::unique_lock lock{table.mutex, std::adopt_lock};
    try {
        std::set<std::filesystem::path> folders;
        for (auto& [number, session] : table.sessions) {
            folders.insert(session->manager.store().folder());
            table.inherited.push_back(session);
        }
        table.sessions.clear();
        if (!folders.empty()) storage::forget_parents_databases();
        std::ranges::for_each(folders, drop_descriptors_within);
    } catch (const std::exception&) {
        return;  // The child holds the locks until it ends or execs.
    }
}

}  // namespace

MQHCONN add_session(const std::shared_ptr<Session>& session) {
    SessionTable& table = session_table();
    const std::scoped_lock lock{table.mutex};
    if (table.last == INT32_MAX) refuse(MQRC_MAX_CONNS_LIMIT_REACHED, "the process has used every handle");
    session->number = ++table.last;
    table.sessions.emplace(session->number, session);
    return session->number;
}

void remove_session(MQHCONN number) {
    const std::scoped_lock lock{session_table().mutex};
    session_table().sessions.erase(number);
}

std::shared_ptr<Session> find_session(MQHCONN number) {
    SessionTable& table = session_table();
    const std::scoped_lock lock{table.mutex};
    const auto found = table.sessions.find(number);
    if (found == table.sessions.end())
        refuse(MQRC_HCONN_ERROR, fmt::format("this process has no connection {}", number));
    return found->second;
}

std::vector<MQHCONN> unshared_sessions(std::string_view manager) {
    const std::scoped_lock lock{session_table().mutex};
    std::vector<MQHCONN> numbers;
    for (const auto& [number, session] : session_table().sessions)
        if (session->sharing == MQCNO_HANDLE_SHARE_NONE && session->thread == thread_number() &&
            (manager.empty() || session->manager.name() == manager))
            numbers.push_back(number);
    return numbers;
}

std::uint64_t thread_number() {
    static std::atomic<std::uint64_t> threads = 0;
    thread_local const std::uint64_t number = ++threads;
    return number;
}

Turn::Turn(MQHCONN number, Interrupts interrupts)
    : session_(find_session(number)), lock_(session_->consumers.mutex, std::defer_lock) {
    Consumers& consumers = session_->consumers;
    const bool is_inside = consumers.is_inside();
    if (session_->sharing == MQCNO_HANDLE_SHARE_NONE && session_->thread != thread_number() && !is_inside)
        refuse(MQRC_HCONN_ERROR, "the connection belongs to another thread",
               "Connect with MQCNO_HANDLE_SHARE_BLOCK.");
    if (!lock_.try_lock()) {
        if (session_->sharing == MQCNO_HANDLE_SHARE_NO_BLOCK && consumers.dispatcher == std::thread::id{})
            refuse(MQRC_CALL_IN_PROGRESS, "another thread is using the connection",
                   "Connect with MQCNO_HANDLE_SHARE_BLOCK.");
        ++consumers.waiting;
        lock_.lock();
        --consumers.waiting;
        consumers.changed.notify_all();
    }
    if (session_->is_closed) refuse(MQRC_HCONN_ERROR, "another thread has disconnected");
    if (consumers.state == Consumers::State::started && interrupts == Interrupts::no && !is_inside)
        refuse(MQRC_HCONN_ASYNC_ACTIVE, "the connection is running callbacks",
               "Suspend or stop it with MQCTL first.");
}

Turn::~Turn() {
    for (const std::string& warning : session_->manager.take_warnings()) log_warning(warning);
    session_->consumers.changed.notify_all();
}

}  // namespace qm::mqi

#pragma once

#include <memory>

#include "libqm/mqi/session.h"

// The process's connections. A child of `fork` starts with none.
namespace qm::mqi {

/// Gives the session its number, which no other has had.
MQHCONN add_session(const std::shared_ptr<Session>& session);
void remove_session(MQHCONN number);
/// Refuses with 2018.
std::shared_ptr<Session> find_session(MQHCONN number);
/// This thread's unshared connections: to any manager, or to the one that is named.
std::vector<MQHCONN> unshared_sessions(std::string_view manager = {});

/// Tells threads apart. Unlike their ids, it is never used again.
std::uint64_t thread_number();

/// One thread's turn on a connection, as its sharing option and its callbacks allow.
class Turn {
public:
    /// Only MQCTL and MQDISC may interrupt a connection that is started.
    enum class Interrupts { no, yes };

    explicit Turn(MQHCONN number, Interrupts interrupts = Interrupts::no);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

    Session& operator*() const { return *session_; }

private:
    std::shared_ptr<Session> session_;
    std::unique_lock<std::mutex> lock_;
};

}  // namespace qm::mqi

#pragma once

#include <cmqc.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <optional>
#include <thread>

#include "libqm/mqi/head_start.h"
#include "storage/files/file.h"

namespace qm::mqi {

/// A callback that is registered for an object handle.
struct Consumer {
    MQCBD callback;
    MQMD wanted;
    MQGMO options;
    bool is_suspended = false;
    /// It has been told that gets are inhibited.
    bool is_inhibited = false;
    /// It has been told that there is no message, and has had none since.
    bool knows_of_none = false;
    std::chrono::steady_clock::time_point idle_since = std::chrono::steady_clock::now();
};

/// A connection's callbacks, and how the thread that runs them takes turns with the program's own.
struct Consumers {
    enum class State { stopped, started, suspended };

    /// Held during every verb, and never during a callback.
    std::mutex mutex;
    /// Notified whenever the mutex is given up.
    std::condition_variable_any changed;
    /// How many of the program's threads wait for the mutex. They go first.
    std::atomic<int> waiting = 0;

    State state = State::stopped;
    /// The thread that runs the callbacks, from a start until it has stopped.
    std::atomic<std::thread::id> dispatcher;
    /// The thread that is in a callback.
    std::atomic<std::thread::id> calling;
    /// For the thread that last started or resumed the connection, until the dispatcher has let it pass.
    std::optional<HeadStart> head_start;
    /// An eventfd that wakes the dispatcher.
    storage::File bell;

    std::map<MQHOBJ, Consumer> registered;
    std::optional<MQCBD> event_handler;
    MQPTR connection_area = nullptr;

    /// Whether this thread is the dispatcher, or in a callback.
    [[nodiscard]] bool is_inside() const {
        return dispatcher == std::this_thread::get_id() || calling == std::this_thread::get_id();
    }
};

}  // namespace qm::mqi

#pragma once

#include <atomic>
#include <optional>
#include <thread>

#include "tests/faults/disk.h"

namespace qm::faults {

/// What befalls one I/O call.
struct Fault {
    enum class Kind {
        /// The process dies before the call: neither it nor any later one changes anything.
        kill,
        io_error,
        /// The call fails, and the process dies before it can tell anybody.
        io_error_and_kill,
        no_space,
    };

    Kind kind = Kind::kill;
    /// Counted from 0.
    std::size_t call = SIZE_MAX;

    [[nodiscard]] bool is_fatal() const { return kind == Kind::kill || kind == Kind::io_error_and_kill; }
};

struct Call {
    std::string_view name;
    /// False if it only opens or reads.
    bool changes = true;
};

/// A real folder whose every change is mirrored on a `Disk`, and whose I/O calls can be failed.
///
/// The test executable defines `open`, `pwrite`, `fsync`, `rename` and the like itself, so the calls of the
/// unaltered libqm and of SQLite beneath it come here. Only one recorder may exist at a time.
class Recorder {
public:
    Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    ~Recorder();

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
    [[nodiscard]] const Disk& disk() const { return disk_; }
    /// Replaces the folder's content. No file in it may be open.
    void install(Disk disk);
    void cut_power(Cut cut, Random& random);

    /// How often `install` has been called.
    [[nodiscard]] int restarts() const { return restarts_; }

    /// Starts counting calls, and meets one with the fault.
    void arm(Fault fault);
    /// Returns the calls since `arm`.
    std::vector<Call> disarm();
    /// Whether the fault has been met, and was a death. A process that goes on here tells nobody anything.
    [[nodiscard]] bool has_killed() const;

    /// The model serves one thread at a time. While this is set, the calls of all but the recorder's own
    /// wait.
    void hold_other_threads(bool held);

private:
    friend struct Interception;

    std::filesystem::path folder_;
    std::uint64_t device_ = 0;
    Disk disk_;
    int restarts_ = 0;
    std::map<std::uint64_t, Disk::Node> nodes_;
    std::optional<Fault> fault_;
    std::vector<Call> calls_;
    std::thread::id own_thread_ = std::this_thread::get_id();
    std::atomic<bool> holds_others_ = false;
};

}  // namespace qm::faults

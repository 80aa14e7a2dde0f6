#include "tools/common/output_pipe.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/sockios.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "libqm/base/environment.h"
#include "libqm/base/text.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t socket_capacity = 64 << 10;
constexpr int wide_pipe_bytes = 512 << 10;
/// How long a reader has to catch up after an interrupt.
constexpr auto parting_wait = 3s;
/// A quick reader answers sooner than a sleep could end.
constexpr auto yielding_time = 200us;

/// The last line or NUL-ended record, so that the output of others on this pipe cannot land inside one. Where
/// there is none, or it is too long for one atomic write, the last byte.
std::string_view last_line(std::string_view bytes) {
    constexpr std::string_view endings{"\n\0", 2};
    const std::string_view end = bytes.substr(bytes.size() - std::min<std::size_t>(bytes.size(), PIPE_BUF));
    const std::size_t start = end.substr(0, end.size() - 1).find_last_of(endings) + 1;
    const bool is_line = endings.find(end.back()) != std::string_view::npos && (start > 0 || end == bytes);
    return end.substr(is_line ? start : end.size() - 1);
}

/// The errors and hang-ups that standard output reports within `patience`.
short output_events(std::chrono::nanoseconds patience = {}) {
    pollfd watch{.fd = STDOUT_FILENO, .events = 0, .revents = 0};
    const timespec limit{0, patience.count()};
    ::ppoll(&watch, 1, &limit, nullptr);
    return watch.revents;
}

/// A process's lock, since commands that inherit a pipe share one opening of it. It is only a courtesy.
void lock_output(short type) {
    flock request{.l_type = type, .l_whence = SEEK_SET, .l_start = 0, .l_len = 0, .l_pid = 0};
    while (::fcntl(STDOUT_FILENO, F_SETLKW, &request) != 0 && errno == EINTR) throw_if_interrupted();
}

}  // namespace

std::optional<OutputPipe> OutputPipe::open() {
    struct stat status {};
    if (::fstat(STDOUT_FILENO, &status) != 0 || !(S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)))
        return std::nullopt;
    return OutputPipe{S_ISSOCK(status.st_mode)};
}

OutputPipe::OutputPipe(bool is_socket)
    : is_socket_(is_socket),
      patience_(duration_from_environment("QM_PIPE_WAIT", 30s)),
      capacity_(is_socket
                    ? socket_capacity
                    : static_cast<std::size_t>(std::max(::fcntl(STDOUT_FILENO, F_GETPIPE_SZ), PIPE_BUF))),
      unread_(0) {}

void OutputPipe::begin_piece() {
    lock_output(F_WRLCK);
    if (reads_seen_ == 0) unread_ = output_written();
}

void OutputPipe::end_piece() const {
    lock_output(F_UNLCK);
}

std::size_t OutputPipe::portion() const {
    return std::min<std::size_t>(capacity_, wide_pipe_bytes) / 4;
}

bool OutputPipe::reader_has_gone() const {
    return output_events() != 0;
}

void OutputPipe::send(std::string_view bytes) {
    if (bytes.empty()) return;
    if (bytes.size() >= portion()) widen();
    const std::string_view last = last_line(bytes);
    bytes.remove_suffix(last.size());
    while (!bytes.empty() || !held_.empty()) {
        const std::string_view part = bytes.substr(0, capacity_ - capacity_ / 4);
        write_held_and(part);
        bytes.remove_prefix(part.size());
        whole_ = false;
    }
    held_ = last;
}

void OutputPipe::confirm() {
    if (!held_.empty()) write_held_and({});
    wait_until_empty();
}

/// A wider pipe takes fewer turns for a bulk get. It may be refused.
void OutputPipe::widen() {
    if (is_socket_ || std::exchange(widened_, true) || std::cmp_greater_equal(capacity_, wide_pipe_bytes))
        return;
    if (::fcntl(STDOUT_FILENO, F_SETPIPE_SZ, wide_pipe_bytes) >= 0) capacity_ = wide_pipe_bytes;
}

void OutputPipe::write_held_and(std::string_view bytes) {
    wait_until_empty();
    unread_ = held_.size() + bytes.size();
    write_unbuffered(std::exchange(held_, {}));
    write_unbuffered(bytes);
}

/// Otherwise whatever is written next would be taken for the end of the message.
void OutputPipe::end_message_if_possible() {
    if (whole_) write_unbuffered(std::exchange(held_, {}));
}

bool OutputPipe::is_empty() {
    int count = 0;
    if (::ioctl(STDOUT_FILENO, is_socket_ ? SIOCOUTQ : FIONREAD, &count) != 0) throw output_error(errno);
    // A socket that is closed with bytes unread drops them, and leaves an error.
    if (is_socket_ && (output_events() & POLLERR) != 0) throw output_error(EPIPE);
    if (std::cmp_less(count, std::exchange(unread_, static_cast<std::size_t>(count)))) ++reads_seen_;
    return count == 0;
}

void OutputPipe::wait_until_empty() {
    using Clock = std::chrono::steady_clock;
    const auto start = Clock::now();
    auto give_up = Clock::time_point::max();
    for (std::uint64_t reads_before = reads_seen_; !is_empty();) {
        const auto now = Clock::now();
        if (reads_seen_ == 0 && now - start >= patience_) {
            end_message_if_possible();
            throw Error{Exit::try_later,
                        fmt::format("nothing has read standard output for {}{}", to_string(patience_),
                                    whole_ ? "" : ". It ends inside a message, so add nothing to it"),
                        "Read the output before waiting for the command to end, or send it to a file. For a "
                        "reader that is slow to start, set QM_PIPE_WAIT=1h."};
        }
        // Half a message is never left for a reader that is still reading.
        const bool reads_on = std::exchange(reads_before, reads_seen_) != reads_seen_ && !whole_;
        if (interrupted() && (reads_on || give_up == Clock::time_point::max())) give_up = now + parting_wait;
        if (now >= give_up) {
            end_message_if_possible();
            throw_if_interrupted();
        }

        if (now - start < yielding_time) {
            ::sched_yield();
        } else if (output_events(std::min<Clock::duration>((now - start) / 8, 10ms)) != 0 && !is_empty()) {
            throw output_error(EPIPE);
        }
    }
}

}  // namespace qm::cli

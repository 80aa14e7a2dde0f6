#include "tools/common/output.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "libqm/base/text.h"
#include "storage/files/writeback.h"

namespace qm::cli {
namespace {

std::string_view speaker = "qmkit";
std::array<char, std::size_t{256} * 1024> output_buffer;
std::size_t output_buffered = 0;
std::uint64_t output_total = 0;
std::function<void(std::string_view)> output_sink;
bool output_is_synced = false;

/// Where the output is going to be synced, sets the disk to work on it while more is being made.
void start_writeback(std::size_t written) {
    static storage::Writeback writeback;
    if (output_is_synced && writeback.is_due(written)) storage::Writeback::start(STDOUT_FILENO);
}

/// What cannot be written stays buffered.
bool try_flush() {
    const std::string_view rest = write_fully(STDOUT_FILENO, {output_buffer.data(), output_buffered});
    start_writeback(output_buffered);
    std::memmove(output_buffer.data(), rest.data(), rest.size());
    output_buffered = rest.size();
    return rest.empty();
}

}  // namespace

std::string_view write_fully(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto written = ::write(descriptor, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {
            pollfd room{descriptor, POLLOUT, 0};
            ::poll(&room, 1, -1);
        } else if (errno != EINTR) {
            break;
        }
    }
    return bytes;
}

void prepare_streams(std::string_view command_name) {
    speaker = command_name;

    // A handler that does nothing, because a child would inherit SIG_IGN.
    struct sigaction shrug {};
    shrug.sa_handler = [](int) {};
    shrug.sa_flags = SA_RESTART;
    for (const int number : {SIGPIPE, SIGXFSZ}) ::sigaction(number, &shrug, nullptr);

    // The stand-in is opened the wrong way round, so that using the stream still fails.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) >= 0) continue;
        if (::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream)
            throw Error(Exit::io_error, "a standard stream is closed, and /dev/null cannot take its place");
    }
}

void write(std::string_view bytes) {
    output_total += bytes.size();
    if (bytes.size() > output_buffer.size() - output_buffered) {
        flush();
        for (; bytes.size() >= output_buffer.size(); bytes.remove_prefix(output_buffer.size())) {
            const std::string_view piece = bytes.substr(0, output_buffer.size());
            output_sink ? output_sink(piece) : write_unbuffered(piece);
            start_writeback(output_buffer.size());
        }
    }
    output_buffered += bytes.copy(output_buffer.data() + output_buffered, bytes.size());
}

std::uint64_t output_written() {
    return output_total;
}

void divert_output(std::function<void(std::string_view)> sink) {
    if (!sink) output_buffered = 0;
    output_sink = std::move(sink);
}

void write_unbuffered(std::string_view bytes) {
    if (!write_fully(STDOUT_FILENO, bytes).empty()) throw output_error(errno);
}

Error output_error(int number) {
    return {Exit::io_error, fmt::format("cannot write to standard output: {}", std::strerror(number)),
            number == EPIPE ? "The command that was reading it ended first."
                            : "Send the output somewhere that is writable and has room."};
}

void flush() {
    if (output_sink) return output_sink({output_buffer.data(), std::exchange(output_buffered, 0)});
    if (try_flush()) return;
    output_buffered = 0;
    throw output_error(errno);
}

bool output_is_file() {
    struct stat status {};
    if (::fstat(STDOUT_FILENO, &status) != 0) throw output_error(errno);
    return S_ISREG(status.st_mode);
}

void flush_durably() {
    write_durably([] {});
}

void write_durably(const std::function<void()>& print) {
    output_is_synced = output_is_file();
    print();
    flush();
    if (output_is_synced && ::fdatasync(STDOUT_FILENO) != 0) throw output_error(errno);
}

void say(std::string_view line) {
    // Keeps the two streams in order where they share a destination. The next `flush` reports a failure.
    if (!output_sink) try_flush();
    std::string text;
    for (std::size_t start = 0; start <= line.size();) {
        const auto part = line.substr(start, line.find('\n', start) - start);
        text.append(printable(part)).push_back('\n');
        start += part.size() + 1;
    }
    write_fully(STDERR_FILENO, text);
}

void note(std::string_view line) {
    say(fmt::format("{}: {}", speaker, line));
}

void warn(std::string_view line) {
    say(fmt::format("{}: warning: {}", speaker, line));
}

void report(const Error& error) {
    note(error.cure().empty() ? error.summary() : fmt::format("{}\n  {}", error.summary(), error.cure()));
}

}  // namespace qm::cli

#include "tools/common/input.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "libqm/base/error.h"
#include "storage/model/block.h"
#include "tools/common/interrupt.h"

namespace qm::cli {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t usual_pipe_bytes = 64 << 10;
constexpr std::size_t read_bytes = 256 << 10;
/// A quick writer leaves shorter gaps than this, and a commit in each of them would only slow it down.
constexpr auto quiet_gap = 5ms;
constexpr auto longest_trickle = 200ms;
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

[[noreturn]] void fail_to_read(std::string_view name) {
    throw Error(Exit::io_error, fmt::format("cannot read {}: {}", name, std::strerror(errno)));
}

}  // namespace

Input::Input(const std::string& path) : name_(path == "-" ? "standard input" : path) {
    if (path != "-") descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    struct stat status {};
    if (descriptor_ < 0 || ::fstat(descriptor_, &status) != 0) fail_to_read(name_);
    if (S_ISREG(status.st_mode)) size_ = status.st_size;
    is_pipe_ = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode);
}

Input::Input(Input&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, STDIN_FILENO)),
      name_(std::move(other.name_)),
      size_(other.size_),
      is_pipe_(other.is_pipe_),
      listener_(std::move(other.listener_)) {}

Input::~Input() {
    if (descriptor_ != STDIN_FILENO) ::close(descriptor_);
}

bool Input::ready(std::chrono::milliseconds patience) const {
    pollfd watch{.fd = descriptor_, .events = POLLIN};
    return size_ || ::poll(&watch, 1, static_cast<int>(patience.count())) > 0;
}

std::size_t Input::read(std::span<char> buffer) {
    for (;;) {
        throw_if_interrupted();
        const ssize_t count = ::read(descriptor_, buffer.data(), buffer.size());
        if (count < 0) {
            if (errno != EINTR && errno != EAGAIN) fail_to_read(name_);
            if (errno == EAGAIN) std::ignore = ready(1s);
            continue;
        }
        // Ctrl-C also ends the writer of a pipe, and what it had written so far is not the whole input.
        if (count == 0) throw_if_interrupted();
        // A wider pipe lets its writer carry on during a commit. It is only a hint, and may be refused.
        if (!size_ && std::cmp_greater_equal(count, usual_pipe_bytes) && !std::exchange(widened_, true))
            ::fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);
        if (listener_ && count > 0) listener_({buffer.data(), static_cast<std::size_t>(count)});
        return static_cast<std::size_t>(count);
    }
}

std::string Input::read_all(std::size_t limit) {
    std::string bytes;
    const auto piece = std::make_unique_for_overwrite<char[]>(read_bytes);
    if (size_) storage::reserve_for_bodies(bytes, std::min<std::uint64_t>(*size_, limit + 1));
    while (bytes.size() <= limit) {
        const std::size_t count = read({piece.get(), std::min(read_bytes, limit + 1 - bytes.size())});
        if (count == 0) break;
        // Reserved memory costs nothing until it is used, whereas doubling would hold two copies.
        if (bytes.size() >= read_bytes && bytes.size() + count > bytes.capacity())
            storage::reserve_for_bodies(bytes, limit + 1);
        bytes.append(piece.get(), count);
    }
    return bytes;
}

LineReader::LineReader(Input input, Ending ending) : input_(std::move(input)), ending_(ending) {
    make_room();
}

void LineReader::limit(std::size_t longest, std::function<void(std::size_t)> refuse) {
    longest_ = longest;
    refuse_ = std::move(refuse);
}

std::optional<std::string_view> LineReader::next() {
    ++number_;
    for (;; fill()) {
        if (const void* found = std::memchr(buffer_.get() + searched_, terminator(), end_ - searched_)) {
            const auto end = static_cast<std::size_t>(static_cast<const char*>(found) - buffer_.get());
            return take(end, end + 1);
        }
        searched_ = end_;
        if (exhausted_ || stopped_) break;
        // A byte-order mark and a carriage return are not part of the line.
        if (end_ - start_ > longest_ + utf8_mark.size() + 1) refuse_long_line(end_ - start_);
    }
    if (start_ < end_ && exhausted_) return take(end_, end_);
    --number_;
    return std::nullopt;
}

std::optional<std::string_view> LineReader::next_lines() {
    if (!next()) return std::nullopt;
    start_ = searched_ = start_ + (unfinished().rfind(terminator()) + 1);
    std::string_view lines{line_.data(), buffer_.get() + start_};
    if (lines.ends_with(terminator())) lines.remove_suffix(1);
    return lines;
}

std::string_view LineReader::take(std::size_t end, std::size_t next_start) {
    line_ = {buffer_.get() + start_, end - start_};
    raw_line_ = {line_.data(), next_start - start_};
    if (ending_ == Ending::newline) {
        if (number_ == 1) skip_byte_order_mark();
        if (!line_.empty() && line_.back() == '\r') line_ = line_.first(line_.size() - 1);
    }
    check_length(line_.size());
    start_ = searched_ = next_start;
    return {line_.data(), line_.size()};
}

void LineReader::check_length(std::size_t length) const {
    if (length > longest_ && !stopped_) refuse_long_line(length);
}

void LineReader::stop() {
    stopped_ = true;
    // The rest of a buffer may still be in use, so this only fills what room there is. A byte at a time, it
    // takes nothing of the next line.
    const std::size_t most = std::min(capacity_ - 1, end_ + usual_pipe_bytes);
    while (!exhausted_ && !interrupted() && end_ < most && end_ > start_ &&
           buffer_.get()[end_ - 1] != terminator() && input_.ready(longest_trickle)) {
        exhausted_ = input_.read({buffer_.get() + end_, 1}) == 0;
        if (!exhausted_) ++end_;
    }
}

void LineReader::skip_byte_order_mark() {
    const std::string_view line{line_.data(), line_.size()};
    if (line.starts_with(utf8_mark)) line_ = line_.subspan(utf8_mark.size());
    if (!stopped_ && (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF")))
        throw Error(Exit::refused, fmt::format("{} is UTF-16, which cannot be read as lines", input_.name()),
                    "Convert it first: iconv -f UTF-16 -t UTF-8");
}

void LineReader::fill() {
    make_room();
    pause_if_due();
    const std::size_t count = input_.read({buffer_.get() + end_, read_bytes});
    end_ += count;
    exhausted_ = count == 0;
    if (!busy_since_) busy_since_ = std::chrono::steady_clock::now();
}

void LineReader::make_room() {
    if (start_ > 0) {
        std::memmove(buffer_.get(), buffer_.get() + start_, end_ - start_);
        end_ -= start_;
        searched_ -= start_;
        start_ = 0;
    }
    if (capacity_ > end_ + read_bytes) return;
    capacity_ = 2 * (end_ + read_bytes);
    auto* grown = static_cast<char*>(std::realloc(buffer_.get(), capacity_));
    if (grown == nullptr) throw std::bad_alloc();
    std::ignore = buffer_.release();
    buffer_.reset(grown);
}

void LineReader::pause_if_due() {
    if (!pause_ || !busy_since_ || input_.size()) return;
    if (std::chrono::steady_clock::now() - *busy_since_ < longest_trickle && input_.ready(quiet_gap)) return;
    busy_since_.reset();
    pause_();
}

std::span<char> LineReader::writable_line() {
    *(line_.data() + line_.size()) = '\0';
    return line_;
}

std::string LineReader::place() const {
    return fmt::format("line {} of {}", number_, input_.name());
}

void LineReader::refuse_long_line(std::size_t length) const {
    if (refuse_) refuse_(length);
    throw Error(Exit::refused, fmt::format("{} is longer than the limit of {} bytes", place(), longest_));
}

}  // namespace qm::cli

#pragma once

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace qm::cli {

/// A file or standard input, open for reading. Failures throw Error, and so does waiting for more once
/// `interrupted()`.
class Input {
public:
    /// "-" is standard input.
    explicit Input(const std::string& path = "-");
    Input(Input&& other) noexcept;
    Input& operator=(Input&&) = delete;
    ~Input();

    /// The path, or "standard input".
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Known only for a regular file, which never keeps its reader waiting.
    [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
    /// Whether it is a pipe or a socket, so that what is read is gone from its writer.
    [[nodiscard]] bool is_pipe() const { return is_pipe_; }
    /// Whether `read` would return within `patience`.
    [[nodiscard]] bool ready(std::chrono::milliseconds patience) const;
    /// From now on, `listener` is given all that is read.
    void tap(std::function<void(std::string_view)> listener) { listener_ = std::move(listener); }
    /// Returns 0 only at the end.
    std::size_t read(std::span<char> buffer);
    /// All that remains, but no more than `limit` + 1 bytes, so that the caller can tell there was too much.
    std::string read_all(std::size_t limit);

private:
    int descriptor_ = 0;
    std::string name_;
    std::optional<std::uint64_t> size_;
    bool is_pipe_ = false;
    bool widened_ = false;
    std::function<void(std::string_view)> listener_;
};

/// Divides an input into lines without copying them.
class LineReader {
public:
    enum class Ending {
        newline,  ///< Text: LF or CRLF ends a line, a UTF-8 byte-order mark is skipped and UTF-16 is refused.
        nul,      ///< Exact bytes between NULs.
    };

    explicit LineReader(Input input, Ending ending = Ending::newline);

    /// A line that is longer than `longest` is refused as soon as that is plain. `refuse` is given its length
    /// so far and throws a better Error than the usual one.
    void limit(std::size_t longest, std::function<void(std::size_t)> refuse = {});
    /// `pause` is called when the input has gone quiet, and several times a second while it only trickles.
    void on_pause(std::function<void()> pause) { pause_ = std::move(pause); }

    /// The next line without its ending, valid until the next call. The last line needs no ending.
    std::optional<std::string_view> next();
    /// The same with all the whole lines after it that have been read, and with any carriage returns.
    /// `number` counts them as one.
    std::optional<std::string_view> next_lines();
    /// Refuses a record of this length as it would a line.
    void check_length(std::size_t length) const;
    /// After a failure: reads on to the end of the line if that comes at once, and no further. `next` then
    /// gives the whole lines that have been read, and refuses none.
    void stop();
    /// After the last of those: the start of a line whose end was not read.
    [[nodiscard]] std::string_view unfinished() const { return {buffer_.get() + start_, end_ - start_}; }
    /// Whether the input has been read to its end.
    [[nodiscard]] bool exhausted() const { return exhausted_; }
    [[nodiscard]] Input& input() { return input_; }
    [[nodiscard]] char terminator() const { return ending_ == Ending::newline ? '\n' : '\0'; }

    /// The line just returned, exactly as it was read and with its ending.
    [[nodiscard]] std::string_view raw_line() const { return raw_line_; }
    /// The line just returned, followed by a NUL, for a parser that works in place.
    [[nodiscard]] std::span<char> writable_line();
    /// The number of the line just returned or refused, from 1.
    [[nodiscard]] std::uint64_t number() const { return number_; }
    /// "line 3 of orders.json", for errors.
    [[nodiscard]] std::string place() const;

private:
    std::string_view take(std::size_t end, std::size_t next_start);
    void fill();
    void make_room();
    void pause_if_due();
    void skip_byte_order_mark();
    [[noreturn]] void refuse_long_line(std::size_t length) const;

    Input input_;
    Ending ending_;
    std::size_t longest_ = 16 << 20;
    std::function<void(std::size_t)> refuse_;
    std::function<void()> pause_;
    /// When input first arrived after the last pause.
    std::optional<std::chrono::steady_clock::time_point> busy_since_;

    // realloc grows a large buffer without copying it, and touches no page that is not used.
    std::unique_ptr<char, decltype(&std::free)> buffer_{nullptr, &std::free};
    std::size_t capacity_ = 0;
    std::size_t start_ = 0;     // of the next line
    std::size_t searched_ = 0;  // no ending lies between start_ and here
    std::size_t end_ = 0;
    bool exhausted_ = false;
    bool stopped_ = false;
    std::string_view raw_line_;
    std::span<char> line_;
    std::uint64_t number_ = 0;
};

}  // namespace qm::cli

#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <string_view>

#include "libqm/base/error.h"

// Standard output and standard error. Data goes to the first; counts, warnings and errors to the second.

namespace qm::cli {

/// Returns what could not be written, with the cause in errno.
std::string_view write_fully(int descriptor, std::string_view bytes);

/// Makes a closed pipe an error rather than a signal, and keeps any file from taking the number of a closed
/// standard stream. `Command::run` does this first.
void prepare_streams(std::string_view command_name);

/// Buffers bytes for standard output. Like `flush`, it throws Error (I/O error) on a closed pipe or a full
/// disk.
void write(std::string_view bytes);
void flush();
/// How many bytes `write` has been given.
std::uint64_t output_written();
/// Makes `flush` hand its bytes to `sink`, until it is called with none. What is buffered then is dropped.
void divert_output(std::function<void(std::string_view)> sink);
/// Writes to standard output at once, whatever is buffered or diverted.
void write_unbuffered(std::string_view bytes);
/// The Error for a system error on standard output.
Error output_error(int number);
/// Whether standard output is a regular file.
bool output_is_file();
/// Flushes, and syncs standard output if it is a file.
void flush_durably();
/// The same after `print`, whose output the disk starts on as it is written.
void write_durably(const std::function<void()>& print);

/// Writes a line to standard output.
template <class... Arguments>
void println(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    write(fmt::format(format, std::forward<Arguments>(arguments)...));
    write("\n");
}

// These write to standard error, with control characters other than newlines made visible.

/// The line as it is.
void say(std::string_view line);
/// "COMMAND: line"
void note(std::string_view line);
/// "COMMAND: warning: line"
void warn(std::string_view line);
/// "COMMAND: summary", and the cure on a line of its own.
void report(const Error& error);

}  // namespace qm::cli

#pragma once

#include <deque>

#include "libqm/formats/dump_file.h"
#include "libqm/formats/dump_writer.h"
#include "tools/dmpmqmsg/file_names.h"
#include "tools/dmpmqmsg/options.h"

namespace qm::cli {

/// Writes messages to a dump, to a series of dumps of one message each, or to standard output.
class FileOutput {
public:
    /// Unless the name is numbered, the file is created now, so that there is one even with no messages.
    FileOutput(const DumpOptions& options, const std::string& name, std::string manager);
    FileOutput(const FileOutput&) = delete;
    FileOutput& operator=(const FileOutput&) = delete;
    /// After a failure, it keeps the files of a series that are whole.
    ~FileOutput();

    static bool is_standard_output(std::string_view name) { return name == "stdout" || name == "-"; }

    /// `index` is its place in the input.
    void add(const Message& message, std::uint64_t index);
    /// Hands what has been added to the file, or to the buffer of standard output.
    void flush() { writer_.flush(); }
    /// Returns once everything added is synced.
    void commit();
    /// The same, for the last time.
    void finish();

    [[nodiscard]] std::uint64_t files() const { return files_; }

private:
    void end_file();
    void open(const std::string& name);

    const DumpOptions& options_;
    std::string manager_;
    FileNames names_;
    bool numbered_;
    ibm::DumpWriter writer_;
    /// The dump, or those of a series that are not yet synced. Empty for standard output.
    std::deque<DumpFile> open_;
    /// Whether the last of them lacks its end.
    bool unended_ = false;
    std::uint64_t files_ = 0;
};

}  // namespace qm::cli

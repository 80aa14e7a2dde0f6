#pragma once

#include "tools/common/conversion.h"
#include "tools/dmpmqmsg/file_output.h"
#include "tools/dmpmqmsg/options.h"
#include "tools/dmpmqmsg/piped_dump.h"
#include "tools/dmpmqmsg/queue_output.h"
#include "tools/dmpmqmsg/summary.h"

namespace qm::cli {

/// One run of dmpmqmsg: messages from a queue or files, through the filter, to a queue or files.
class DumpJob {
public:
    explicit DumpJob(const DumpOptions& options) : options_(options) {}

    /// After a failure it says how far it got, and throws.
    void run(char** argv);

private:
    struct Totals {
        std::uint64_t files = 0, messages = 0, bytes = 0;
        /// Of the last message.
        std::uint64_t latest_bytes = 0;

        void add(std::uint64_t message_bytes);
    };

    void transfer();
    void read_files();
    void read_file(const std::string& name);
    void browse_queue();
    void drain_queue();
    void move_between_queues();
    void move_selected(Selection selection);
    [[nodiscard]] bool more_arrives(const Selection& selection);

    void open_output();
    /// Counts a message of the input, and passes it on if the filter wants it.
    void offer(const Message& message, std::uint64_t bytes);
    /// Changes and counts the message that was read last, and gives it to the output if one is open.
    void pass_on(const Message& original, std::uint64_t index);
    void print_totals() const;
    void say_how_far() const;
    void rescue(char** argv);

    const DumpOptions& options_;
    /// Of the output file, if there is one.
    std::string output_name_ = options_.output_file ? options_.output_file->name : "";
    std::optional<Manager> manager_;
    std::optional<FileOutput> file_output_;
    std::optional<QueueOutput> queue_output_;
    std::optional<Conversion> conversion_;
    std::optional<PipedDump> piped_;
    /// Of the file that is being read.
    std::optional<LineReader> lines_;
    QueueSummary summary_;
    Totals read_, written_;
    /// Nothing where a `Handover` says it.
    std::optional<std::uint64_t> removed_ = 0;
    std::uint64_t moved_ = 0;
    std::string last_file_;
};

}  // namespace qm::cli

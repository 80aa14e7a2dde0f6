#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/formats/dump_writer.h"
#include "libqm/headers/charset.h"
#include "tools/common/forwarding.h"
#include "tools/common/manager_option.h"
#include "tools/dmpmqmsg/filter.h"

namespace qm::cli {

/// The command line of dmpmqmsg. It must outlive the parse.
struct DumpOptions {
    struct File {
        /// With the placeholders of `FileNames`.
        std::string name;
        bool overwrite = false;
    };

    /// How long to wait before each message is put.
    struct Delay {
        enum class Kind { fixed, random, as_put };
        Kind kind = Kind::fixed;
        /// Milliseconds, or for `as_put` a percentage of the original gap.
        std::int64_t amount = 0;
    };

    ManagerOption manager;
    /// At most one input and one output are set, once `settle` has been called.
    std::string input_queue, output_queue;
    std::optional<File> input_file, output_file;
    /// Whether messages leave the input queue.
    bool removes = false;
    bool append = false;

    DumpFilter filter;
    Duration wait{0};
    /// The most messages in a transaction; 0 is any number. Not set: a load is all or nothing.
    std::optional<std::uint64_t> transaction_size;
    std::optional<Delay> delay;
    Forwarding forwarding;

    bool strip_headers = false, no_expiry = false;
    /// A letter of -C.
    std::string context = "A";
    std::optional<Charset> charset;

    ibm::DumpStyle style;
    bool no_heading = false, show_index = false, show_age = false;
    bool summary = false, summary_ids = false, summary_correl_ids = false;
    bool quiet = false;

    void add_to(Command& command);
    /// Works out what the files are for. Throws Error (usage) if the options do not make one job.
    void settle();

    [[nodiscard]] bool all_or_nothing() const { return !transaction_size && !delay; }
    /// Applies -h, -C and --no-expiry.
    void change(Descriptor& descriptor) const;
    [[nodiscard]] bool changes_descriptors() const;

private:
    void add_ends_to(Command& command);
    void read_display_letters(std::string_view letters);

    std::vector<File> files_;
    std::string removed_queue_, ignored_buffer_size_;
    bool purge_ = false, ignored_client_mode_ = false;
};

}  // namespace qm::cli

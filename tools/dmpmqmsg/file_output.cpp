#include "tools/dmpmqmsg/file_output.h"

#include "libqm/base/clock.h"
#include "libqm/base/text.h"
#include "libqm/formats/sync_together.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"

namespace qm::cli {

FileOutput::FileOutput(const DumpOptions& options, const std::string& name, std::string manager)
    : options_(options),
      manager_(std::move(manager)),
      names_(name),
      numbered_(names_.numbered()),
      writer_(options.style, [this](std::string_view bytes) {
          open_.empty() ? write_content(bytes) : open_.back().write(bytes);
      }) {
    if (!numbered_) open(names_.name({}));
}

FileOutput::~FileOutput() {
    if (!numbered_) return;
    if (unended_) open_.pop_back();
    try {
        DumpFile::commit(open_);
    } catch (const std::exception&) {
        return;  // The first failure is the one to report.
    }
}

void FileOutput::add(const Message& message, std::uint64_t index) {
    if (numbered_) open(names_.name({files_ + 1, index, files_ + 1}));
    const Time now = current_time();
    if (options_.show_index) writer_.write_comment(fmt::format("Index {}", index));
    if (options_.show_age) writer_.write_comment("Age " + to_string(now - message.descriptor.put_time));
    writer_.write(message, now);
    if (numbered_) end_file();
    if (open_.size() == max_files_synced_together) commit();
}

void FileOutput::finish() {
    if (!numbered_) end_file();
    commit();
}

void FileOutput::end_file() {
    if (!options_.no_heading) writer_.write_end();
    writer_.flush();
    unended_ = false;
}

void FileOutput::commit() {
    if (numbered_) {
        // A sync that has failed must not be tried again, as it might then seem to succeed.
        std::deque<DumpFile> whole = std::exchange(open_, std::deque<DumpFile>{});
        return DumpFile::commit(whole);
    }
    writer_.flush();
    open_.empty() ? flush_durably() : DumpFile::commit(open_);
}

void FileOutput::open(const std::string& name) {
    if (!is_standard_output(name)) {
        std::error_code no_such_file;
        if (options_.input_file && std::filesystem::equivalent(options_.input_file->name, name, no_such_file))
            throw Error(Exit::usage, fmt::format("{} is both the input and the output", name),
                        "Write to another file.");
        open_.emplace_back(name, options_.append, [&] {
            return options_.output_file->overwrite || ask(fmt::format("{} exists. Overwrite it?", name));
        });
        unended_ = true;
    }
    ++files_;
    if (!options_.no_heading) writer_.write_heading(manager_, options_.input_queue, current_time());
}

}  // namespace qm::cli

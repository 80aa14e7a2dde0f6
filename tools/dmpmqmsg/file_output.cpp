#include "tools/dmpmqmsg/file_output.h"

#include "libqm/base/clock.h"
#include "libqm/base/text.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"

namespace qm::cli {

FileOutput::FileOutput(const DumpOptions& options, std::string manager)
    : options_(options),
      manager_(std::move(manager)),
      names_(options.output_file->name),
      numbered_(names_.numbered()),
      writer_(options.style,
              [this](std::string_view bytes) { file_ ? file_->write(bytes) : write_content(bytes); }) {
    if (!numbered_) open(names_.name({}));
}

void FileOutput::add(const Message& message, std::uint64_t index) {
    if (numbered_) open(names_.name({files_ + 1, index, files_ + 1}));
    const Time now = current_time();
    if (options_.show_index) writer_.write_comment(fmt::format("Index {}", index));
    if (options_.show_age) writer_.write_comment("Age " + to_string(now - message.descriptor.put_time));
    writer_.write(message, now);
    if (numbered_) end_file();
}

void FileOutput::finish() {
    if (!numbered_) end_file();
}

void FileOutput::end_file() {
    if (!options_.no_heading) writer_.write_end();
    commit();
}

void FileOutput::commit() {
    writer_.flush();
    if (!file_) return flush_durably();
    file_->commit();
}

void FileOutput::open(const std::string& name) {
    if (!is_standard_output(name)) {
        std::error_code no_such_file;
        if (options_.input_file && std::filesystem::equivalent(options_.input_file->name, name, no_such_file))
            throw Error(Exit::usage, fmt::format("{} is both the input and the output", name),
                        "Write to another file.");
        file_.emplace(name, options_.append, [&] {
            return options_.output_file->overwrite || ask(fmt::format("{} exists. Overwrite it?", name));
        });
    }
    ++files_;
    if (!options_.no_heading) writer_.write_heading(manager_, options_.input_queue, current_time());
}

}  // namespace qm::cli

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "libqm/base/text.h"
#include "libqm/dead_letters/archive.h"
#include "libqm/messages/get.h"
#include "tools/common/input.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/scratch_folder.h"
#include "tools/common/shell.h"
#include "tools/qmdlq/subcommands.h"

namespace qm::cli {
namespace {

/// Returns the file's path.
std::string save_body(const ScratchFolder& folder, const Message& message) {
    std::string path = fmt::format("{}/{}", folder.path(), to_hex(message.id));
    std::FILE* file = std::fopen(path.c_str(), "we");
    const bool written = file != nullptr && std::fwrite(message.body.data(), 1, message.body.size(), file) ==
                                                message.body.size();
    if (file == nullptr || std::fclose(file) != 0 || !written)
        throw std::system_error(errno, std::generic_category(), "cannot write " + path);
    return path;
}

std::string chosen_editor() {
    for (const char* name : {"VISUAL", "EDITOR"})
        if (const char* editor = std::getenv(name); editor != nullptr && *editor != '\0') return editor;
    if (is_terminal(Stream::input) && is_terminal(Stream::output)) return "vi";
    throw Error{Exit::usage, "there is no terminal for an editor", "Give --filter COMMAND, or set EDITOR."};
}

void require_success(std::string_view what, const ShellResult& result) {
    if (result.succeeded()) return;
    throw Error{result.exit_status == temporary_failure ? Exit::try_later : Exit::refused,
                fmt::format("the {} failed ({})", what, result.ending())};
}

std::string edited_by_hand(const Message& message) {
    const ScratchFolder folder;  // The editor keeps its own files there too.
    const std::string path = save_body(folder, message);
    require_success("editor", run_shell({.text = chosen_editor() + R"( "$1")", .arguments = {path}}));
    std::string body = Input{path}.read_all(longest_body);
    // Editors end the last line, whether or not it was ended before.
    if (body.ends_with('\n') && !message.body.ends_with('\n')) body.pop_back();
    return body;
}

}  // namespace

Edit::Edit(Command& command, DeadLetterSource& source) : source_(source) {
    Command& edit =
        command.subcommand("edit", "change bodies in $EDITOR or through a filter, and archive the originals");
    edit.describe(
        "An edited message keeps its id, descriptor and history, goes to the back of the queue, and stays "
        "unresolved until it is retried. It is left as it was if the command fails, or gives an empty body. "
        "--dry-run prints the new bodies.");
    edit.option(
        "--filter,--exec", "COMMAND", filter_,
        "A shell command that reads the old body and writes the new one. QM_MSG_* describe the message");
    source.add_change_to(edit);
    edit.action([this] { return run(); });
}

std::string Edit::new_body(const Message& message, const FailedMessages& messages) const {
    std::string body;
    if (filter_.empty()) {
        body = edited_by_hand(message);
    } else {
        ShellResult result =
            run_shell({.text = filter_,
                       .variables = message_variables(message, messages.queue(), messages.manager().name()),
                       .input = message.body,
                       .keeps_output = true});
        if (result.output.size() <= longest_body) require_success("filter", result);
        body = std::move(result.output);
    }
    if (body.size() > longest_body)
        throw Error{Exit::refused, fmt::format("the new body is longer than {} bytes", longest_body)};
    if (body.empty() && !message.body.empty()) throw Error{Exit::refused, "the new body is empty"};
    return body;
}

int Edit::run() {
    const FailedMessages& messages = source_.to_edit();
    if (filter_.empty()) chosen_editor();
    Getter getter{messages.manager(),
                  messages.queue(),
                  {.selection = source_.selection(), .at_once = 1, .takes_delayed = true}};
    std::uint64_t edited = 0, unchanged = 0, failed = 0;
    bool given_up = false;
    const auto edit = [&](const Message& message) {
        std::string body = new_body(message, messages);
        if (body == message.body) return void(++unchanged);
        if (source_.dry_run()) {
            check_new_body(messages, body.size());
            write_content(body + "\n");
        } else {
            replace_body(getter, std::move(body));
        }
        ++edited;
    };

    catch_interrupts();
    while (!interrupted() && !given_up) {
        const Chunk& claimed = getter.claim();
        if (claimed.empty()) break;
        const Message message = first_message(claimed);
        try {
            edit(message);
        } catch (const Error& error) {
            ++failed;
            report(Error{error.exit(),
                         fmt::format("left message {}: {}", to_hex(message.id), error.summary()),
                         error.cure()});
            given_up = filter_.empty() || error.exit() != Exit::refused;
        }
    }
    flush();
    note(fmt::format("{} {}{}", source_.dry_run() ? "would edit" : "edited", counted(edited, "message"),
                     unchanged > 0 ? fmt::format("; {} unchanged", unchanged) : ""));
    source_.require_ids();
    return status(failed > 0 || interrupted() ? Exit::partly_done : Exit::done);
}

}  // namespace qm::cli

#include "libqm/base/text.h"
#include "libqm/formats/message_folder.h"
#include "libqm/messages/get.h"
#include "tools/common/conversion.h"
#include "tools/common/interrupt.h"
#include "tools/common/manager_option.h"
#include "tools/common/message_printer.h"
#include "tools/common/output.h"
#include "tools/common/selection_options.h"
#include "tools/qmget/consumer.h"

using namespace qm;
using namespace qm::cli;
using namespace std::chrono_literals;

namespace {

class Get {
public:
    explicit Get(Command& command);
    int run(char** argv);

private:
    [[nodiscard]] GetOptions get_options() const;
    [[nodiscard]] MessagePrinter::Form form() const;
    void deliver(const Chunk& chunk);

    std::string queue_, wait_, folder_name_;
    bool all_ = false, follow_ = false, raw_ = false, nul_ = false, json_ = false, convert_ = false;
    ManagerOption manager_;
    SelectionOptions selection_;
    Conversion conversion_;
    Consumer consumer_;
    std::optional<MessagePrinter> printer_;
    std::optional<MessageFolder> folder_;
};

Get::Get(Command& command) {
    command.option("QUEUE", "QUEUE", queue_, "The queue").required().completes(Completion::queue);
    manager_.add_with_argument_to(command);

    command.group("How many (default: one, or one for each --id)");
    Option& all = command.flag("--all", all_, "All the selected messages that are there");
    command.flag("-f,--follow", follow_, "Go on getting messages as they come, until interrupted")
        .excludes(all);
    command.option("-w,--wait", "TIME", wait_, "Wait this long for each message, such as 5s");

    command.group("Output (default: each body and a newline)");
    Option& folder =
        command.option("--dir", "FOLDER", folder_name_, "Each body in a new file, named after its id")
            .completes(Completion::folder);
    exclusive({&folder, &consumer_.add_to(command),
               &command.flag("--raw", raw_, "The exact bytes, with nothing after them"),
               &command.flag("-0,--null", nul_, "Each body and a NUL"),
               &command.flag("--json", json_, "Each whole message as a line of JSON")});
    command.flag("--convert", convert_, "Give text in UTF-8, and an MQRFH2 header as properties")
        .excludes(folder);

    selection_.add_to(command, SelectionOptions::Use::changing);
}

int Get::run(char** argv) {
    if (convert_ && !can_convert()) become_dynamic_twin(argv);
    GetOptions options = get_options();
    IdChecklist ids{options.selection};
    const bool filtered = options.selection.filters();
    consumer_.prepare(options);
    Manager manager = manager_.open();
    Getter getter{manager, queue_, std::move(options)};
    printer_.emplace(form());
    if (!folder_name_.empty()) folder_.emplace(folder_name_);

    // A command is left to finish its message, however long that takes.
    catch_interrupts(consumer_.wanted() ? 0s : 5s);
    std::uint64_t got = 0;
    const auto count = [&](const Chunk& chunk) {
        ids.tick(chunk);
        got += chunk.size();
        return !chunk.empty();
    };
    if (!consumer_.wanted()) {
        getter.drain([&](const Chunk& chunk) {
            deliver(chunk);
            return count(chunk);
        });
    }
    while (consumer_.wanted() && !interrupted()) {
        const Chunk& chunk = getter.claim();
        if (!count(chunk)) break;
        const Message message = first_message(chunk);
        consumer_.consume(manager, getter, convert_ ? conversion_.readable(message) : message);
    }

    if (follow_ && interrupted()) return status(Exit::done);
    end_if_interrupted();
    ids.require_all(queue_);
    if (consumer_.failed()) return status(Exit::partly_done);
    if (got > 0 || all_) return status(Exit::done);
    note(fmt::format("no {}message on {} ({})", filtered ? "such " : "", queue_,
                     to_string(Reason::no_msg_available)));
    return status(Exit::no_message);
}

GetOptions Get::get_options() const {
    GetOptions options{.selection = selection_.selection(), .cancelled = interrupted};
    Selection& selection = options.selection;
    if (!selection.limit && !all_ && !follow_) selection.limit = selection.ids ? selection.ids->size() : 1;
    if (follow_) options.wait = GetOptions::forever;
    if (!wait_.empty()) options.wait = parse_duration(wait_);
    options.reads_ahead = !folder_name_.empty() || output_is_file();
    if (!folder_name_.empty()) options.at_once = MessageFolder::max_at_once;
    return options;
}

MessagePrinter::Form Get::form() const {
    using enum MessagePrinter::Form;
    if (json_) return json;
    if (raw_) return raw;
    return nul_ ? nul : lines;
}

/// Returns only once the messages are as safe as their destination can make them.
void Get::deliver(const Chunk& chunk) {
    if (folder_) {
        for (const auto& path : folder_->save(chunk))
            warn(fmt::format("a file is already named after this id; wrote {}", path.string()));
        return;
    }
    write_durably([&] {
        if (!convert_) return printer_->print(chunk);
        chunk.for_each([&](const Message& message) { printer_->print(conversion_.readable(message)); });
    });
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmget", "remove messages from a queue and print them"};
    command
        .describe(
            "Removes one message, and prints its body and a newline. A message is removed only after its "
            "bytes "
            "are written, and synced if they go to a file. A pipe cannot confirm that its reader used them, "
            "which is why one message is the default.")
        .example("Wait for a reply", "qmget REPLIES QM1 --correl-id 0a1b --wait 30s")
        .example("Drain a queue into a file", "qmget ORDERS QM1 --all --json >orders.jsonl")
        .example("Save each message as it comes", "qmget FILES QM1 --follow --dir incoming")
        .example("Remove each only once a script has dealt with it",
                 "qmget ORDERS QM1 --follow --exec ./ship-order");
    Get get{command};
    return command.action([&] { return get.run(argv); }).run(argc, argv);
}

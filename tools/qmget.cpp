#include "libqm/base/clock.h"
#include "libqm/base/text.h"
#include "libqm/formats/message_folder.h"
#include "libqm/messages/get.h"
#include "tools/common/conversion.h"
#include "tools/common/handover.h"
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
    [[nodiscard]] GetOptions get_options();
    [[nodiscard]] MessagePrinter::Form form() const;
    /// Each of these returns how many messages it got.
    std::uint64_t print(Getter& getter, IdChecklist& ids);
    std::uint64_t save(Getter& getter, IdChecklist& ids) const;
    std::uint64_t work(Manager& manager, Getter& getter, IdChecklist& ids);

    std::string queue_, wait_, folder_name_;
    bool all_ = false, follow_ = false, raw_ = false, nul_ = false, json_ = false, convert_ = false;
    bool takes_delayed_ = false, groups_ = false;
    ManagerOption manager_;
    SelectionOptions selection_;
    Conversion conversion_;
    Consumer consumer_;
    Handover handover_;
};

Get::Get(Command& command) {
    command.option("QUEUE", "QUEUE", queue_, "The queue").required().completes(Completion::queue);
    manager_.add_with_argument_to(command);

    command.group("How many (default: one, or one for each --id)");
    Option& all = command.flag("--all", all_, "All the selected messages that are there");
    command.flag("-f,--follow", follow_, "Go on getting messages as they come, until interrupted")
        .excludes(all);
    command.option("-w,--wait", "TIME", wait_, "Wait this long for each message, such as 5s");
    command.flag("--groups", groups_,
                 "Get only whole groups, each in its order. A selection tests a group's first message, and "
                 "-n counts groups");
    command.flag("--include-delayed", takes_delayed_, "Also get delayed messages that are not yet due");

    command.group("Output (default: each body and a newline)");
    Option& folder =
        command.option("--dir", "FOLDER", folder_name_, "Each body in a new file, named after its id")
            .completes(Completion::folder);
    exclusive({&folder, &consumer_.add_exec_to(command),
               &command.flag("--raw", raw_, "The exact bytes, with nothing after them"),
               &command.flag("-0,--null", nul_, "Each body and a NUL"),
               &command.flag("--json", json_, "Each whole message as a line of JSON")});
    command.flag("--convert", convert_, "Give text in UTF-8, and an MQRFH2 header as properties")
        .excludes(folder);

    consumer_.add_to(command);
    selection_.add_to(command, SelectionOptions::Use::changing);
}

int Get::run(char** argv) {
    if (convert_ && !can_convert()) become_dynamic_twin(argv);
    GetOptions options = get_options();
    IdChecklist ids{options.selection};
    const bool filtered = options.selection.filters();
    Manager manager = manager_.open();
    Getter getter{manager, queue_, std::move(options)};
    const std::uint64_t got = consumer_.wanted()     ? work(manager, getter, ids)
                              : folder_name_.empty() ? print(getter, ids)
                                                     : save(getter, ids);

    if (follow_ && interrupted()) return status(Exit::done);
    end_if_interrupted();
    if (const auto due = getter.next_due(); got == 0 && due > current_time())
        note(fmt::format("a delayed message is due in {}, at {}", to_string(*due - current_time()),
                         to_string(*due)));
    ids.require_all(queue_);
    if (consumer_.failed()) return status(Exit::partly_done);
    if (got > 0 || all_) return status(Exit::done);
    note(fmt::format("no {}message on {} ({})", filtered ? "such " : "", queue_,
                     to_string(Reason::no_msg_available)));
    return status(Exit::no_message);
}

GetOptions Get::get_options() {
    GetOptions options{.selection = selection_.selection(),
                       .cancelled = interrupted,
                       .whole_groups = groups_,
                       .takes_delayed = takes_delayed_};
    Selection& selection = options.selection;
    if (!selection.limit && !all_ && !follow_) selection.limit = selection.ids ? selection.ids->size() : 1;
    if (follow_) options.wait = GetOptions::forever;
    if (!wait_.empty()) options.wait = parse_duration(wait_);
    consumer_.prepare(options);
    if (consumer_.wanted()) return options;
    if (folder_name_.empty()) return handover_.prepare(std::move(options));
    options.at_once = MessageFolder::max_at_once;
    options.reads_ahead = options.from_head = true;
    return options;
}

MessagePrinter::Form Get::form() const {
    using enum MessagePrinter::Form;
    if (json_) return json;
    if (raw_) return raw;
    return nul_ ? nul : lines;
}

std::uint64_t Get::print(Getter& getter, IdChecklist& ids) {
    MessagePrinter printer{form()};
    bool watches_lines = form() == MessagePrinter::Form::lines;
    bool any_break = false;
    std::uint64_t printed = 0;
    const auto print_one = [&](const Message& stored, bool like_last) {
        const Message message = convert_ ? conversion_.readable(stored) : stored;
        printer.print(message, like_last && !convert_);
        if (!watches_lines) return;
        any_break = any_break || message.body.find('\n') != std::string_view::npos;
        if (++printed == 1 || !any_break) return;
        warn("a body holds a line break, so lines and messages differ. To keep them apart, use --json or -0");
        watches_lines = false;
    };
    handover_.drain(getter, print_one, [&](const Chunk& chunk) {
        ids.tick(chunk);
        return true;
    });
    return handover_.count();
}

std::uint64_t Get::save(Getter& getter, IdChecklist& ids) const {
    MessageFolder folder{folder_name_};
    catch_interrupts(5s);
    std::uint64_t got = 0;
    getter.drain([&](const Chunk& chunk) {
        for (const auto& path : folder.save(chunk))
            warn(fmt::format("a file is already named after this id; wrote {}", path.string()));
        ids.tick(chunk);
        got += chunk.size();
        return Delivered{chunk.size(), MessageFolder::max_at_once, true};
    });
    return got;
}

std::uint64_t Get::work(Manager& manager, Getter& getter, IdChecklist& ids) {
    const auto destination = consumer_.open_destination(manager);
    // A command is left to finish its message, however long that takes.
    catch_interrupts();
    std::uint64_t got = 0;
    for (; !interrupted(); ++got) {
        const Chunk& chunk = getter.claim();
        if (chunk.empty()) break;
        ids.tick(chunk);
        consumer_.consume(manager, getter, chunk, [&](const Message& message) {
            return convert_ ? conversion_.readable(message) : message;
        });
    }
    return got;
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmget", "remove messages from a queue and print them"};
    command
        .describe(
            "Removes one message, and prints its body and a newline. A message is removed only once it is "
            "synced to a file, or the reader of a pipe has taken it. If the reader ends first, the rest stay "
            "and qmget fails. Only --exec can tell whether a program has dealt with a message.")
        .example("Wait for a reply", "qmget REPLIES QM1 --correl-id 0a1b --wait 30s")
        .example("Drain a queue into a file", "qmget ORDERS QM1 --all --json >orders.jsonl")
        .example("Save each message as it comes", "qmget FILES QM1 --follow --dir incoming")
        .example("Remove each only once a script has dealt with it",
                 "qmget ORDERS QM1 --follow --exec ./ship-order")
        .example("Answer each request", "qmget ORDERS QM1 --follow --exec 'tr a-z A-Z' --reply");
    Get get{command};
    return command.action([&] { return get.run(argv); }).run(argc, argv);
}

#include "libqm/messages/browse.h"
#include "libqm/topics/log_reader.h"
#include "tools/common/conversion.h"
#include "tools/common/manager_option.h"
#include "tools/common/message_printer.h"
#include "tools/common/output.h"
#include "tools/common/selection_options.h"
#include "tools/qmbrowse/views.h"

using namespace qm;
using namespace qm::cli;

namespace {

class Browse {
public:
    explicit Browse(Command& command);
    int run();

private:
    void show_log(Manager& manager, const Selection& selection, Bodies bodies);
    void show_all(auto&& reader);
    void show(const Chunk& chunk);
    void show(const Message& message);

    std::string queue_;
    bool bodies_ = false, nul_ = false, raw_ = false, json_ = false, ids_ = false, count_ = false,
         hex_ = false;
    bool convert_ = false, topic_ = false, follow_ = false;
    std::optional<LogStart> from_;
    std::optional<IdChecklist> checklist_;
    std::uint64_t shown_ = 0;
    ManagerOption manager_;
    SelectionOptions selection_;
    std::optional<MessagePrinter> printer_;
    MessageTable table_;
    Conversion conversion_;
};

Browse::Browse(Command& command) {
    command.option("QUEUE", "QUEUE", queue_, "The queue").required().completes(Completion::queue);
    manager_.add_with_argument_to(command);

    command.group("Output (default: a table)");
    Option& count = command.flag("--count", count_, "The number of messages");
    exclusive({&command.flag("--bodies", bodies_, "Each body and a newline"),
               &command.flag("-0,--null", nul_, "Each body and a NUL"),
               &command.flag("--raw", raw_, "The exact bytes, with nothing after them"),
               &command.flag("--json", json_, "Each whole message as a line of JSON"),
               &command.flag("--ids", ids_, "Each id"), &count,
               &command.flag("--hex", hex_, "Each body in hex and as text")});
    command.flag("--convert", convert_, "Show text in UTF-8, and an MQRFH2 header as properties");

    command.group("A topic's log");
    command.flag("--topic", topic_, "The first argument is a topic string");
    command.option(
        "--from", "PLACE", [this](const std::string& text) { from_ = LogStart::parse(text); },
        "Start at an offset, an RFC 3339 time, min (the default) or max");
    Option& follow = command.flag("--follow", follow_, "Wait for further publications");
    follow.excludes(count);

    selection_.add_to(command, SelectionOptions::Use::browsing);
}

void Browse::show_all(auto&& reader) {
    for (Chunk chunk; !(chunk = reader.next()).empty();) {
        checklist_->tick(chunk);
        shown_ += chunk.size();
        if (!count_) show(chunk);
        if (!follow_) continue;
        table_.print();
        flush();
    }
}

int Browse::run() {
    if (!topic_ && (from_ || follow_))
        throw Error{Exit::usage, "--from and --follow read a topic's log", "Add --topic."};
    Selection selection = selection_.selection();
    Manager manager = manager_.open();
    if (count_ && !selection.ids && !topic_) {
        println("{}", count_messages(manager, queue_, std::move(selection)));
        return status(Exit::done);
    }

    using enum MessagePrinter::Form;
    if (bodies_) printer_.emplace(lines);
    if (nul_) printer_.emplace(nul);
    if (raw_) printer_.emplace(raw);
    if (json_) printer_.emplace(json);

    checklist_.emplace(selection);
    const Bodies bodies = ids_ || count_ ? Bodies::not_wanted : Bodies::wanted;
    topic_ ? show_log(manager, selection, bodies)
           : show_all(Browser{manager, queue_, std::move(selection), bodies});
    if (count_) println("{}", shown_);
    table_.print();
    flush();
    if (shown_ == 0 && !count_ && is_terminal(Stream::output)) note("no messages");
    checklist_->require_all(queue_);
    return status(Exit::done);
}

void Browse::show_log(Manager& manager, const Selection& selection, Bodies bodies) {
    const auto warn_of_gap = [](std::int64_t first, std::int64_t last) {
        warn(fmt::format("retention has removed offsets {} to {}", first, last));
    };
    show_all(
        LogReader{manager, queue_, {selection, from_.value_or(LogStart{}), bodies, follow_, warn_of_gap}});
}

void Browse::show(const Chunk& chunk) {
    if (ids_) return chunk.for_each([](const Message& message) { print_id(message.id); });
    if (printer_ && !convert_) return printer_->print(chunk);
    chunk.for_each([&](const Message& message) { show(convert_ ? conversion_.readable(message) : message); });
}

void Browse::show(const Message& message) {
    if (printer_) return printer_->print(message);
    if (hex_) return print_hex(message);
    table_.add(message);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmbrowse", "show the messages on a queue, and remove none"};
    command.describe("Shows the messages that are on a queue now, in the order in which they would be got.")
        .example("Look at the first ten", "qmbrowse ORDERS QM1 -n 10")
        .example("Count those that have waited an hour", "qmbrowse ORDERS QM1 --older-than 1h --count")
        .example("Get the ones that match",
                 "qmbrowse ORDERS QM1 --match '^urgent' --ids | qmget ORDERS QM1 --id -");
    Browse browse{command};
    return command.action([&] { return browse.run(); }).run(argc, argv);
}

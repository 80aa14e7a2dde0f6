#include <algorithm>
#include <utility>

#include "libqm/base/text.h"
#include "libqm/dead_letters/summary.h"
#include "libqm/queues/history.h"
#include "tools/common/message_printer.h"
#include "tools/common/output.h"
#include "tools/common/preview.h"
#include "tools/common/table.h"
#include "tools/qmdlq/subcommands.h"

namespace qm::cli {
namespace {

/// Each line of `text` under the label, or beside it.
void print_labelled(std::string_view label, std::string_view text) {
    for (std::size_t end = 0; !text.empty(); text.remove_prefix(std::min(end + 1, text.size()))) {
        end = std::min(text.find('\n'), text.size());
        println("  {}{}", painted(fmt::format("{:<9}", std::exchange(label, "")), Colour::dim),
                printable(text.substr(0, end)));
    }
}

void print_group(const FailureGroup& group) {
    std::string destination = printable(to_string(group.destination));
    if (destination.empty()) destination = "other destinations";
    println("{}  {}{}  oldest {}", painted(counted(group.count, "message"), Colour::bold),
            painted(group.reason ? to_string(*group.reason) : "no header", Colour::red),
            group.reason ? "  for " + painted(destination, Colour::cyan) : "",
            to_string(age_of(group.oldest)));
    print_labelled("meaning", group.meaning);
    print_labelled("detail", group.detail);
    print_labelled("cure", group.cure);
    print_labelled(group.cure.empty() ? "run" : "then", group.command);
}

void print_group_json(JsonLine& json, const FailureGroup& group) {
    if (group.reason) {
        const ReasonInfo* info = find_reason(*group.reason);
        json.number("reason", static_cast<std::int32_t>(*group.reason))
            .text("reason_name", info != nullptr ? info->name : "");
    } else {
        json.null("reason").null("reason_name");
    }
    json.text("dest_queue", group.destination.queue)
        .text("dest_qmgr", group.destination.manager)
        .number("count", group.count)
        .time("oldest", group.oldest)
        .number("oldest_age_seconds", age_of(group.oldest) / std::chrono::seconds{1})
        .text("meaning", group.meaning)
        .text("detail", group.detail)
        .text("cure", group.cure)
        .text("command", group.command)
        .print();
}

Table failure_table() {
    return Table{{{"ID"},
                  {"AGE", Table::Align::right},
                  {"RETRIES", Table::Align::right},
                  {"REASON"},
                  {"DESTINATION"},
                  {.heading = "LAST REFUSAL", .optional = true},
                  {.heading = "PENDING ON", .optional = true},
                  {.heading = "DETAIL", .optional = true},
                  {"BODY"}}};
}

void add_failures(Table& table, const storage::Batch& batch, FailureState state) {
    const Descriptor& descriptor = batch.descriptor;
    const DeadLetter* failure = latest_failure(descriptor);
    const auto& refusal = descriptor.recovery.last_refusal;
    std::vector<Table::Cell> row{{"", Colour::dim},
                                 to_string(age_of(failure_time(descriptor))),
                                 fmt::to_string(descriptor.recovery.retries),
                                 {failure != nullptr ? to_string(Reason{failure->reason}) : "", Colour::red},
                                 {failure != nullptr ? to_string(failure->destination) : "", Colour::cyan},
                                 {refusal ? to_string(Reason{refusal->reason}) : "", Colour::yellow},
                                 state == FailureState::pending ? batch.lane().queue : "",
                                 failure != nullptr ? preview(failure->detail) : "",
                                 ""};
    for (const storage::Slot slot : batch.slots()) {
        row.front().text = to_hex(batch.id(slot));
        row.back().text = preview(batch.body(slot));
        table.add(row);
    }
}

void print_failures_json(MessageJsonWriter& writer, const storage::Batch& batch, FailureState state) {
    writer.print(Chunk{{batch}}, [&](JsonLine& json, const Message& message) {
        json.text("state", to_string(state));
        if (state == FailureState::pending) json.text("pending_on", batch.lane().queue);
        if (state == FailureState::archived) json.time("archived", message.descriptor.recovery.archived);
    });
}

}  // namespace

Views::Views(Command& command, DeadLetterSource& source) : source_(source) {
    const std::vector<std::string> states{"unresolved", "pending", "archived"};

    Command& summary =
        command.subcommand("summary", "group the messages by reason and destination, with the cure");
    source.add_state_to(summary, states);
    summary.flag("--json", json_, "Each group as a line of JSON");
    source.add_selection_to(summary);
    summary.action([this] { return this->summary(); });

    Command& list = command.subcommand("list", "show each message, and why it failed");
    source.add_state_to(list, states);
    exclusive({&list.flag("--json", json_, "Each whole message as a line of JSON, with its history"),
               &list.flag("--ids", ids_, "Each id"),
               &list.flag("--bodies", bodies_, "Each body and a newline"),
               &list.flag("--count", count_, "The number of messages")});
    source.add_selection_to(list);
    list.action([this] { return this->list(); });
}

int Views::summary() {
    const FailedMessages& messages = source_.to_read();
    const std::vector<FailureGroup> groups = summarize(messages);
    JsonLine json;
    std::uint64_t total = 0;
    for (const FailureGroup& group : groups) {
        if (!json_ && total > 0) write("\n");
        json_ ? print_group_json(json, group) : print_group(group);
        total += group.count;
    }
    flush();
    if (!json_ && groups.size() != 1)
        note(counted(total, fmt::format("{} message", to_string(messages.state()))));
    source_.require_ids();
    return status(Exit::done);
}

int Views::list() {
    const FailedMessages& messages = source_.to_read();
    Table table = failure_table();
    MessageJsonWriter json;
    if (count_) {
        println("{}", messages.count());
    } else if (ids_) {
        messages.count(
            [](const Chunk& chunk) { chunk.for_each([](const Message& message) { print_id(message.id); }); });
    } else {
        messages.list([&](const Chunk& chunk) {
            if (bodies_) return MessagePrinter{MessagePrinter::Form::lines}.print(chunk);
            for (const storage::Batch& batch : chunk.batches)
                json_ ? print_failures_json(json, batch, messages.state())
                      : add_failures(table, batch, messages.state());
        });
    }
    table.print();
    flush();
    source_.require_ids();
    return status(Exit::done);
}

}  // namespace qm::cli

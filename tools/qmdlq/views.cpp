#include <algorithm>
#include <utility>

#include "libqm/base/text.h"
#include "libqm/dead_letters/summary.h"
#include "libqm/queues/batches.h"
#include "libqm/queues/history.h"
#include "tools/common/message_printer.h"
#include "tools/common/output.h"
#include "tools/common/preview.h"
#include "tools/common/screen.h"
#include "tools/common/table.h"
#include "tools/qmdlq/subcommands.h"

namespace qm::cli {
namespace {

/// Each line of `text` under the label, or beside it.
void print_labelled(std::string_view label, std::string_view text) {
    constexpr std::size_t indent = 11;
    for (const std::string& line : screen_lines(text, indent))
        println("  {}{}", painted(fmt::format("{:<{}}", std::exchange(label, ""), indent - 2), Colour::dim),
                line);
}

std::string place_of(const FailureGroup& group) {
    return group.queue.empty() ? group.manager : to_string(Address{group.queue, group.manager});
}

const char* in_place_of_reason(const FailureGroup& group) {
    return group.other_reasons ? "other reasons" : "no header";
}

void print_group_table(const std::vector<FailureGroup>& groups) {
    Table table{{{"COUNT", Table::Align::right},
                 {"ON"},
                 {.heading = "REASON", .fit = Table::Fit::prose},
                 {"DESTINATION"},
                 {"OLDEST", Table::Align::right}}};
    for (const FailureGroup& group : groups)
        table.add({std::to_string(group.count),
                   place_of(group),
                   group.reason ? reason_cell(*group.reason) : in_place_of_reason(group),
                   {to_string(group.destination), Colour::cyan},
                   age_text(group.oldest)});
    table.print();
}

void print_group(const FailureGroup& group, bool with_place) {
    std::string destination = printable(to_string(group.destination));
    if (destination.empty()) destination = "other destinations";
    const std::string count = counted(group.count, "message");
    const std::string reason = group.reason ? to_string(*group.reason) : in_place_of_reason(group);
    const std::string age = to_string(age_of(group.oldest));
    const std::optional<ScreenSize> screen = screen_size();
    const bool fits = !screen || display_width(fmt::format("{}  {}  for {}  oldest {}", count, reason,
                                                           destination, age)) <= screen->columns;
    println("{}  {}{}{}  oldest {}", painted(count, Colour::bold), painted(reason, Colour::red),
            fits ? "" : "\n", group.reason ? "  for " + painted(destination, Colour::cyan) : "", age);
    if (with_place) print_labelled("on", place_of(group));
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
        json.null("reason");
        group.other_reasons ? json.text("reason_name", in_place_of_reason(group)) : json.null("reason_name");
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
        .text("qmgr", group.manager)
        .text("queue", group.queue)
        .print();
}

Table failure_table() {
    using enum Table::Fit;
    return Table{{{.heading = "ID", .fit = whole},
                  {.heading = "ON", .optional = true},
                  {"AGE", Table::Align::right},
                  {"RETRIES", Table::Align::right, false, whole, "RTRY"},
                  {.heading = "REASON", .fit = prose},
                  {"DESTINATION"},
                  {.heading = "LAST REFUSAL", .optional = true, .fit = spare},
                  {.heading = "PENDING ON", .optional = true},
                  {.heading = "DETAIL", .optional = true, .fit = spare},
                  {.heading = "BODY", .fit = prose}}};
}

/// `place` is empty where all the messages lie in one.
void add_failures(Table& table, const storage::Batch& batch, FailureState state, const std::string& place) {
    const Descriptor& descriptor = batch.descriptor;
    const DeadLetter* failure = latest_failure(descriptor);
    const auto& refusal = descriptor.recovery.last_refusal;
    std::vector<Table::Cell> row{"",
                                 place,
                                 to_string(age_of(failure_time(descriptor))),
                                 fmt::to_string(descriptor.recovery.retries),
                                 failure != nullptr ? reason_cell(Reason{failure->reason}) : "",
                                 {failure != nullptr ? to_string(failure->destination) : "", Colour::cyan},
                                 refusal ? reason_cell(Reason{refusal->reason}, Colour::yellow) : "",
                                 state == FailureState::pending ? batch.lane().queue : "",
                                 failure != nullptr ? preview(failure->detail) : "",
                                 ""};
    for (const storage::Slot slot : batch.slots()) {
        row.front() = id_cell(batch.id(slot));
        row.back().text = preview(batch.body(slot));
        table.add(row);
    }
}

void print_failures_json(MessageJsonWriter& writer, const storage::Batch& batch,
                         const FailedMessages& messages, bool with_place) {
    const FailureState state = messages.state();
    writer.print(Chunk{Batches{{batch}}}, [&](JsonLine& json, const Message& message) {
        json.text("state", to_string(state));
        if (state == FailureState::pending) json.text("pending_on", batch.lane().queue);
        if (state == FailureState::archived) json.time("archived", message.descriptor.recovery.archived);
        if (with_place) json.text("qmgr", messages.manager().name()).text("queue", batch.lane().queue);
    });
}

}  // namespace

Views::Views(Command& command, DeadLetterSource& source) : source_(source) {
    const std::vector<std::string> states{"unresolved", "pending", "archived"};

    Command& summary =
        command.subcommand("summary", "group the messages by reason and destination, with the cure");
    source.add_state_to(summary, states);
    summary.describe(
        "Without --queue it covers the dead-letter queue, and every message with a dead-letter header on any "
        "other queue.");
    exclusive({&summary.flag("--json", json_, "Each group as a line of JSON"),
               &summary.flag("--brief", brief_, "One line for each group, without its cure")});
    source.add_selection_to(summary);
    summary.action([this] { return this->summary(); });

    Command& list = command.subcommand("list", "show each message, and why it failed");
    list.describe("It covers one queue, or with --all-managers every queue that summary does.");
    source.add_state_to(list, states);
    exclusive({&list.flag("--json", json_, "Each whole message as a line of JSON, with its history"),
               &list.flag("--ids", ids_, "Each id"),
               &list.flag("--bodies", bodies_, "Each body and a newline"),
               &list.flag("--count", count_, "The number of messages")});
    source.add_selection_to(list);
    list.action([this] { return this->list(); });
}

int Views::summary() {
    std::vector<FailureGroup> groups;
    std::size_t queues = 0;
    const bool complete =
        source_.read(DeadLetterSource::Reach::every_queue, [&](const FailedMessages& messages) {
            std::ranges::move(summarize(messages), std::back_inserter(groups));
            ++queues;
        });
    std::ranges::stable_sort(groups, std::greater{}, &FailureGroup::count);
    if (brief_) print_group_table(groups);
    JsonLine json;
    std::uint64_t total = 0;
    for (const FailureGroup& group : groups) {
        if (json_) print_group_json(json, group);
        if (!json_ && !brief_ && total > 0) write("\n");
        if (!json_ && !brief_) print_group(group, queues > 1 || source_.all_managers());
        total += group.count;
    }
    flush();
    if (!json_ && groups.size() != 1)
        note(counted(total, fmt::format("{} message", to_string(source_.state()))));
    source_.require_ids();
    return status(complete ? Exit::done : Exit::partly_done);
}

int Views::list() {
    Table table = failure_table();
    MessageJsonWriter json;
    std::uint64_t total = 0;
    const bool estate = source_.all_managers();
    const bool complete = source_.read(DeadLetterSource::Reach::deadq, [&](const FailedMessages& messages) {
        const auto print_ids = [](const Chunk& chunk) {
            chunk.for_each([](const Message& message) { print_id(message.id); });
        };
        if (count_) return void(total += messages.count());
        if (ids_) return void(messages.count(print_ids));
        messages.list([&](const Chunk& chunk) {
            if (bodies_) return MessagePrinter{MessagePrinter::Form::lines}.print(chunk);
            for (const storage::Batch& batch : chunk.batches())
                json_ ? print_failures_json(json, batch, messages, estate)
                      : add_failures(
                            table, batch, messages.state(),
                            estate ? to_string(Address{batch.lane().queue, messages.manager().name()}) : "");
        });
    });
    if (count_) println("{}", total);
    table.print();
    flush();
    source_.require_ids();
    return status(complete ? Exit::done : Exit::partly_done);
}

}  // namespace qm::cli

#include "tools/runmqdlq/log.h"

#include <fmt/chrono.h>

#include <array>

#include "libqm/base/clock.h"
#include "libqm/base/text.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

using Result = Handling::Result;

std::string_view result_word(Result result, bool dry_run) {
    constexpr std::array<std::string_view, 6> words{"done",    "refused",   "waiting",
                                                    "ignored", "unmatched", "no_header"};
    return result == Result::done && dry_run ? "due" : words.at(static_cast<std::size_t>(result));
}

std::string prospect(const Handling& handling) {
    switch (handling.result) {
        case Result::no_header: return "stays: it has no dead-letter header";
        case Result::unmatched: return "stays: no rule matches, or those that do are used up";
        case Result::ignored: return "IGNORE";
        default: break;
    }
    return fmt::format("{}{}, attempt {} of {}{}", to_string(handling.rule->action),
                       handling.target.queue.empty() ? "" : " to " + to_string(handling.target),
                       handling.attempt, handling.rule->attempts,
                       handling.result == Result::waiting ? ", due at " + to_string(handling.due) : "");
}

std::vector<std::string> remarks_on(const HandlerReport& report) {
    std::vector<std::string> remarks;
    const auto remark = [&](std::uint64_t count, std::string_view why) {
        if (count > 0) remarks.push_back(fmt::format("left {} {}", counted(count, "message"), why));
    };
    remark(report.waiting, "for a later attempt");
    remark(report.unmatched, "that no rule will take");
    remark(report.no_header, "without a dead-letter header");
    return remarks;
}

}  // namespace

HandlerLog::HandlerLog(const RulesTable& table, bool as_json, bool dry_run)
    : table_(table),
      as_json_(as_json),
      dry_run_(dry_run),
      rows_({{"ID"}, {"REASON"}, {"DESTINATION"}, {"RULE"}, {"ACTION"}}) {}

void HandlerLog::announce(std::string_view text) const {
    if (shows_messages()) return;
    println("{:%m/%d/%y  %H:%M:%S}  {}", fmt::localtime(std::time(nullptr)), printable(text));
    flush();
}

void HandlerLog::add(const storage::Batch& batch, const Handling& handling) {
    as_json_ ? add_json(batch, handling) : add_rows(batch, handling);
}

void HandlerLog::add_json(const storage::Batch& batch, const Handling& handling) {
    JsonLine& json = shared_;
    json.clear();
    json.time("time", current_time()).text("result", result_word(handling.result, dry_run_));
    if (const auto& header = batch.descriptor.dead_letter)
        json.number("reason", header->reason)
            .text("dest_queue", header->destination.queue)
            .text("dest_qmgr", header->destination.manager);
    if (handling.rule != nullptr)
        json.number("rule_line", handling.rule->line).text("action", to_string(handling.rule->action));
    if (handling.attempt > 0) json.number("attempt", handling.attempt);
    if (!handling.target.queue.empty()) json.text("target", to_string(handling.target));
    if (handling.result == Result::waiting) json.time("due", handling.due);
    if (handling.refusal)
        json.number("refusal_reason", static_cast<std::int32_t>(handling.refusal->reason()))
            .text("refusal", handling.refusal->what());
    for (const storage::Slot slot : batch.slots())
        line_.text("id", to_hex(batch.id(slot))).splice(json.members()).print();
}

void HandlerLog::add_rows(const storage::Batch& batch, const Handling& handling) {
    const auto& header = batch.descriptor.dead_letter;
    std::vector<Table::Cell> row{{"", Colour::dim},
                                 {header ? to_string(Reason{header->reason}) : "", Colour::red},
                                 {header ? to_string(header->destination) : "", Colour::cyan},
                                 handling.rule != nullptr ? fmt::format("line {}", handling.rule->line) : "",
                                 prospect(handling)};
    for (const storage::Slot slot : batch.slots()) {
        row.front().text = to_hex(batch.id(slot));
        rows_.add(row);
    }
}

void HandlerLog::end_round(const HandlerReport& report) {
    for (std::size_t index = 0; index < report.rules.size(); ++index) {
        const Rule& rule = table_.rules[index];
        const HandlerReport::Count& count = report.rules[index];
        const std::string heading = fmt::format("Line {}, {}", rule.line, rule.text);
        if (count.done > 0)
            announce(fmt::format("{}: done for {}.", heading, counted(count.done, "message")));
        if (count.refusal)
            announce(fmt::format("{}: failed for {}: {}", heading, counted(count.refused, "message"),
                                 count.refusal->summary()));
    }
    rows_.print();
    flush();
    if (dry_run_) return;
    std::vector<std::string> remarks = remarks_on(report);
    if (remarks != last_remarks_)
        for (const std::string& remark : remarks) note(remark);
    last_remarks_ = std::move(remarks);
}

}  // namespace qm::cli

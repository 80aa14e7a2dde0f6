#include "tools/common/selection_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/error.h"
#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/queues/selection_text.h"
#include "tools/common/input.h"

namespace qm::cli {
namespace {

constexpr std::size_t max_ids = 4'000'000;

void read_ids_from_input(std::vector<MessageId>& ids) {
    LineReader lines{Input{}};
    lines.limit(4096);
    while (const auto line = lines.next()) {
        const std::size_t start = line->find_first_not_of(" \t");
        if (start == std::string_view::npos) continue;
        if (ids.size() >= max_ids)
            throw Error(Exit::refused, fmt::format("{}: at most {} ids can be given", lines.place(), max_ids),
                        "Give them to several commands, or select the messages by what they have in common.");
        try {
            ids.push_back(parse_id(line->substr(start, line->find_last_not_of(" \t") + 1 - start)));
        } catch (const Error& error) {
            throw Error(Exit::refused, fmt::format("{}: {}", lines.place(), error.what()),
                        "Give one id a line, as qmbrowse --ids prints them.");
        }
    }
}

std::vector<MessageId> gather_ids(const std::vector<std::string>& words) {
    std::vector<MessageId> ids;
    for (const auto& word : words) {
        if (word == "-") {
            read_ids_from_input(ids);
        } else {
            ids.push_back(parse_id(word));
        }
    }
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

}  // namespace

void SelectionOptions::add_to(Command& command, Use use, Age age) {
    const auto add = [&](const char* name, const char* placeholder, const char* help) -> Option& {
        return command.option(name, placeholder, values_[name], help);
    };
    const auto add_repeatable = [&](const char* name, const char* placeholder, const char* help) -> Option& {
        return command.option(name, placeholder, lists_[name], help);
    };
    ages_from_failure_ = age == Age::of_failure;
    command.group("Selection (all that are given must match)");
    command.option("--id", "ID", ids_,
                   "The message with this id: in hex, short as a table shows it, or text:TEXT. Repeatable; - "
                   "reads ids from standard input");
    add("--correl-id", "ID", "Messages with this correlation id, in hex or as text:TEXT");
    add_repeatable("--contains", "TEXT", "Messages whose body holds this text. Repeatable");
    add_repeatable("--match", "REGEX", "Messages whose body matches this Perl-style pattern. Repeatable");
    add_repeatable("--property", "NAME=VALUE", "Messages with this property. Repeatable");
    add_repeatable(
        "--where", "SELECTOR",
        "Messages of which this JMS selector is true, such as \"amount > 99 AND region = 'n'\". Repeatable");
    add("--older-than", "AGE|TIME",
        ages_from_failure_
            ? "Messages that last failed before this: 10m, 09:30, 2030-01-31 or an RFC 3339 time"
            : "Messages put before this: 10m, 09:30, 2030-01-31 or an RFC 3339 time");
    add("--newer-than", "AGE|TIME",
        ages_from_failure_ ? "Messages that last failed since then" : "Messages put since then");
    add_repeatable("--reason", "REASON",
                   "Dead letters with this reason, such as 2053 or MQRC_Q_FULL. Repeat it for any of several")
        .completes(Completion::reason);
    add_repeatable(
        "--dest", "QUEUE[@QMGR]",
        "Messages whose header names this destination, which may hold * and ?. Repeat it for any of several")
        .completes(Completion::destination);
    if (use == Use::browsing)
        command.option("--range", "FIRST..LAST", range_,
                       "Messages at these places in the queue, counted from 1");
    command.option("-n,--limit", "COUNT", values_["-n"], "At most this many messages");
}

void SelectionOptions::add_all_to(Command& command, const char* help) {
    command.flag("--all", all_, help);
}

Selection SelectionOptions::selection() const {
    Selection selection{.ages_from_failure = ages_from_failure_};
    for (const auto& [name, value] : values_)
        if (!value.empty()) add_selection_option(selection, name, value);
    for (const auto& [name, list] : lists_)
        for (const std::string& value : list) add_selection_option(selection, name, value);
    if (!range_.empty()) selection.range = parse_range("--range", range_);
    if (!ids_.empty()) selection.ids = gather_ids(ids_);
    return selection;
}

Selection SelectionOptions::explicit_selection() const {
    Selection chosen = selection();
    if (!all_ && !chosen.filters() && !chosen.limit) throw nothing_selected();
    return chosen;
}

Error nothing_selected() {
    return {Exit::usage, "no messages are selected",
            "Give a selection, such as --id, --contains or -n, or --all for every message."};
}

IdChecklist::IdChecklist(const Selection& selection)
    : ids_(selection.ids.value_or(std::vector<MessageId>{})),
      ticked_(ids_.given().size()),
      limit_(selection.limit.value_or(UINT64_MAX)) {}

void IdChecklist::tick(const MessageId& id) {
    ids_.find(id, 1, [&](std::uint64_t /*slot*/, std::size_t index) { ticked_[index] = true; });
    ++seen_;
}

void IdChecklist::tick(const Chunk& chunk) {
    if (!ticked_.empty()) chunk.for_each([&](const Message& message) { tick(message.id); });
}

void IdChecklist::require_all(std::string_view queue) const {
    const auto missing = std::count(ticked_.begin(), ticked_.end(), false);
    if (missing == 0 || seen_ >= limit_) return;
    const MessageId& first = ids_.given()[std::find(ticked_.begin(), ticked_.end(), false) - ticked_.begin()];
    throw Error(
        Reason::no_msg_available,
        fmt::format("found no message on {} with id {}{}", queue,
                    may_be_short(first) ? to_hex(first).substr(0, short_id(first).size()) : to_hex(first),
                    missing > 1 ? fmt::format(", nor with {}", counted(missing - 1, "other id")) : ""),
        "It may have been got, moved or expired, or another selector may leave it out.");
}

Selection::Range parse_range(std::string_view option, std::string_view text) {
    const std::size_t dots = text.find("..");
    const std::string_view first = text.substr(0, dots);
    const std::string_view last = dots == std::string_view::npos ? text : text.substr(dots + 2);
    Selection::Range range;
    if (!first.empty() || last.empty()) range.first = parse_number(option, first, 1);
    if (!last.empty()) range.last = parse_number(option, last, static_cast<std::int64_t>(range.first));
    return range;
}

}  // namespace qm::cli

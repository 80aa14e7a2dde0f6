#include "tools/common/selection_options.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "tools/common/input.h"
#include "tools/common/values.h"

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

Reason reason_selector(std::string_view text) {
    if (const auto reason = parse_reason(text)) return *reason;
    throw Error(Exit::usage, fmt::format("--reason: '{}' is not a reason code", text),
                "Give a number such as 2085, or a name such as MQRC_Q_FULL.");
}

}  // namespace

void SelectionOptions::add_to(Command& command, Use use) {
    command.group("Selection (all that are given must match)");
    command.option("--id", "HEX", ids_,
                   "The message with this id. Repeatable; - reads ids from standard input");
    command.option("--correl-id", "HEX", correl_id_, "Messages with this correlation id");
    command.option("--contains", "TEXT", contains_, "Messages whose body holds this text. Repeatable");
    command.option("--match", "REGEX", match_,
                   "Messages whose body matches this Perl-style pattern. Repeatable");
    command.option("--property", "NAME=VALUE", properties_, "Messages with this property. Repeatable");
    command.option(
        "--where", "SELECTOR", where_,
        "Messages of which this JMS selector is true, such as \"amount > 99 AND region = 'n'\". Repeatable");
    command.option("--older-than", "AGE", older_than_, "Messages put longer ago than this, such as 10m");
    command.option("--newer-than", "AGE", newer_than_, "Messages put more recently than this");
    command
        .option("--reason", "REASON", reason_, "Dead letters with this reason, such as 2053 or MQRC_Q_FULL")
        .completes(Completion::reason);
    command.option("--dest", "QUEUE[@QMGR]", destination_, "Messages whose header names this destination")
        .completes(Completion::queue);
    if (use == Use::browsing)
        command.option("--range", "FIRST..LAST", range_,
                       "Messages at these places in the queue, counted from 1");
    command.option("-n,--limit", "COUNT", limit_, "At most this many messages");
}

void SelectionOptions::add_all_to(Command& command, const char* help) {
    command.flag("--all", all_, help);
}

Selection SelectionOptions::selection() const {
    Selection selection{.contains = contains_, .match = match_, .where = where_};
    for (const auto& text : where_) check_selector(text);
    if (!correl_id_.empty()) selection.correl_id = parse_id(correl_id_);
    for (const auto& text : properties_) selection.properties.push_back(parse_property("--property", text));
    if (!older_than_.empty()) selection.older_than = parse_duration(older_than_);
    if (!newer_than_.empty()) selection.newer_than = parse_duration(newer_than_);
    if (!reason_.empty()) selection.reason = reason_selector(reason_);
    if (!destination_.empty()) selection.destination = parse_address(destination_);
    if (!range_.empty()) selection.range = parse_range("--range", range_);
    if (!limit_.empty()) selection.limit = parse_number("-n", limit_, 1);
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
      ticked_(ids_.size()),
      limit_(selection.limit.value_or(UINT64_MAX)) {
    std::ranges::sort(ids_);
}

void IdChecklist::tick(const Chunk& chunk) {
    if (ids_.empty()) return;
    chunk.for_each([&](const Message& message) {
        const auto found = std::ranges::lower_bound(ids_, message.id);
        if (found != ids_.end() && *found == message.id) ticked_[found - ids_.begin()] = true;
        ++seen_;
    });
}

void IdChecklist::require_all(std::string_view queue) const {
    const auto missing = std::count(ticked_.begin(), ticked_.end(), false);
    if (missing == 0 || seen_ >= limit_) return;
    const MessageId& first = ids_[std::find(ticked_.begin(), ticked_.end(), false) - ticked_.begin()];
    throw Error(
        Reason::no_msg_available,
        fmt::format("found no message on {} with id {}{}", queue, to_hex(first),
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

// Reading a rules table. Lines, comments, continuations and quotes are MQSC's.

#include "libqm/dead_letters/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/dead_letters/rule_fields.h"
#include "libqm/mqsc/lexer.h"

namespace qm {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr std::size_t max_table_faults = 50;
constexpr std::int64_t largest_table_number = 999'999'999;
constexpr std::array<std::string_view, 4> control_keywords{"INPUTQ", "INPUTQM", "RETRYINT", "WAIT"};
constexpr std::array<std::string_view, 6> action_keywords{"ACTION", "FWDQ",   "FWDQM",
                                                          "HEADER", "PUTAUT", "RETRY"};
/// In the order of `Rule::Action`.
constexpr std::array<std::string_view, 4> action_words{"DISCARD", "IGNORE", "RETRY", "FWD"};

bool is_among(const auto& words, std::string_view word) {
    return std::ranges::find(words, word) != std::end(words);
}

std::vector<std::string> table_keywords() {
    std::vector<std::string> keywords{control_keywords.begin(), control_keywords.end()};
    keywords.insert(keywords.end(), action_keywords.begin(), action_keywords.end());
    for (const RuleField& field : rule_fields()) keywords.emplace_back(field.keyword);
    return keywords;
}

/// Reads one entry, which is the control data or a rule, into the table.
class EntryReader {
public:
    EntryReader(const mqsc::Statement& entry, RulesTable& table) : entry_(entry), table_(table) {}

    void read() {
        const std::size_t faults_before = table_.faults.size();
        gather_items();
        if (table_.faults.size() > faults_before) return;
        if (std::ranges::any_of(control_keywords, [&](auto keyword) { return items_.contains(keyword); }))
            return read_control();
        Rule rule{.line = entry_.first_line};
        for (const RuleField& field : rule_fields()) read_pattern(field, rule);
        read_action(rule);
        table_.rules.push_back(std::move(rule));
    }

private:
    struct Item {
        /// Without trailing blanks.
        std::string value;
        std::size_t offset = 0;
    };

    void fault(std::size_t offset, std::string what) {
        table_.faults.push_back({entry_.place(offset), std::move(what)});
    }

    [[nodiscard]] const Item* find(std::string_view keyword) const {
        const auto found = items_.find(keyword);
        return found == items_.end() ? nullptr : &found->second;
    }

    void gather_items() {
        if (!entry_.defect.empty()) return fault(0, entry_.defect);
        if (entry_.has_ignored_tail)
            return fault(entry_.text.size(), "text follows a semicolon; start each rule on a new line");
        const mqsc::Tokens tokens = mqsc::tokenize(entry_.text, "&");
        if (tokens.mistake) return fault(tokens.mistake->begin, tokens.mistake->what);
        for (const mqsc::Parameter& item : tokens.parameters)
            if (table_.faults.size() < max_table_faults) gather(item);
    }

    void gather(const mqsc::Parameter& item) {
        static const std::vector<std::string> keywords = table_keywords();
        if (!is_among(keywords, item.keyword)) {
            const std::string shown = item.keyword.substr(0, longest_name);
            const auto meant = nearest(shown, keywords);
            return fault(item.begin, fmt::format("{} is not a keyword{}", shown,
                                                 meant ? fmt::format("; did you mean {}?", *meant) : ""));
        }
        if (item.values.size() > 1)
            return fault(item.begin, item.keyword + " takes one value; put one with blanks between ' quotes");
        if (item.values.empty() || item.values.front().empty())
            return fault(item.begin, fmt::format("{0} needs a value; a blank one is {0}(' ')", item.keyword));
        const std::string& value = item.values.front();
        if (!items_
                 .try_emplace(item.keyword,
                              Item{value.substr(0, value.find_last_not_of(' ') + 1), item.begin})
                 .second)
            fault(item.begin, item.keyword + " is given twice");
    }

    void refuse_value(std::string_view keyword, std::string_view wanted) {
        const Item& item = *find(keyword);
        fault(item.offset, fmt::format("{} must be {}, not '{}'", keyword, wanted, item.value.substr(0, 60)));
    }

    /// `others` tells, for the error, what else the keyword takes.
    std::optional<std::int64_t> number(std::string_view keyword, std::int64_t least,
                                       std::string_view others = {}) {
        const Item* item = find(keyword);
        if (item == nullptr) return std::nullopt;
        const auto value = parse_integer(item->value);
        if (value && *value >= least && *value <= largest_table_number) return value;
        refuse_value(keyword, fmt::format("{}a number from {} to {}", others, least, largest_table_number));
        return std::nullopt;
    }

    /// The index of the keyword's value among `words`, or 0 if it is not given.
    std::size_t choice(std::string_view keyword, std::span<const std::string_view> words) {
        const Item* item = find(keyword);
        if (item == nullptr) return 0;
        const auto found = std::ranges::find(words, to_upper(item->value));
        if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
        refuse_value(keyword, fmt::format("{}", fmt::join(words, " or ")));
        return 0;
    }

    std::string name(std::string_view keyword, Words variables = {}) {
        const Item* item = find(keyword);
        if (item == nullptr) return {};
        if (!item->value.empty() && !is_valid_name(item->value) && !is_among(variables, item->value))
            refuse_value(keyword,
                         fmt::format("a name of up to {} characters, without wildcards{}{}", longest_name,
                                     variables.size() > 0 ? ", or " : "", fmt::join(variables, " or ")));
        return item->value;
    }

    void read_control() {
        for (const auto& [keyword, item] : items_) {
            const bool control = is_among(control_keywords, keyword);
            if (control && entry_.number > 1)
                fault(item.offset, keyword + " is control data, which only the first entry can hold");
            if (!control && entry_.number == 1)
                fault(item.offset, keyword + " cannot stand with control data; start the rule on a new line");
        }
        table_.input_queue = name("INPUTQ");
        table_.input_manager = name("INPUTQM");
        read_retry_interval();
        const Item* wait = find("WAIT");
        if (wait == nullptr || to_upper(wait->value) == "YES") return;
        table_.wait = std::chrono::seconds{
            to_upper(wait->value) == "NO" ? 0 : number("WAIT", 0, "YES, NO or ").value_or(0)};
    }

    void read_retry_interval() {
        const Item* item = find("RETRYINT");
        if (item != nullptr && item->value.find("..") != std::string::npos) {
            try {
                table_.retry_interval = parse_backoff(to_lower(item->value));
            } catch (const Error&) {
                refuse_value("RETRYINT", "a first interval above 0 and a longest, such as 5s..10m");
            }
        } else if (const auto seconds = number("RETRYINT", 0)) {
            table_.retry_interval = {std::chrono::seconds{*seconds}, std::chrono::seconds{*seconds}};
        }
    }

    void read_pattern(const RuleField& field, Rule& rule) {
        const Item* item = find(field.keyword);
        if (item == nullptr || item->value == "*") return;
        if (field.text != nullptr) {
            rule.texts.push_back({field.text, item->value});
            rule.text += fmt::format("{}({}) ", field.keyword,
                                     mqsc::in_quotes(item->value.empty() ? " " : item->value));
            return;
        }
        std::optional<std::int64_t> value;
        if (!parse_integer(item->value)) value = field.symbol(to_upper(item->value));
        if (!value) value = number(field.keyword, 0, fmt::format("*, a name such as {}, or ", field.example));
        rule.numbers.push_back({field.number, static_cast<std::int32_t>(value.value_or(0))});
        rule.text += fmt::format("{}({}) ", field.keyword, value.value_or(0));
    }

    void read_action(Rule& rule) {
        if (find("ACTION") == nullptr)
            return fault(0, "the rule has no ACTION; to go on to the next line, end this one with +");
        const std::size_t faults_before = table_.faults.size();
        rule.action = static_cast<Rule::Action>(choice("ACTION", action_words));
        if (table_.faults.size() > faults_before) return;
        rule.attempts = static_cast<std::uint32_t>(number("RETRY", 1).value_or(1));
        rule.checks_user = choice("PUTAUT", std::array<std::string_view, 2>{"DEF", "CTX"}) == 1;
        rule.text +=
            fmt::format("ACTION({}){}", to_string(rule.action), rule.checks_user ? " PUTAUT(CTX)" : "");
        if (rule.action == Rule::Action::forward) return read_forwarding(rule);
        for (const std::string_view keyword : Words{"FWDQ", "FWDQM", "HEADER"})
            if (const Item* item = find(keyword))
                fault(item->offset, fmt::format("{} belongs only with ACTION(FWD)", keyword));
    }

    void read_forwarding(Rule& rule) {
        rule.forward_to = {name("FWDQ", {"&DESTQ", "&REPLYQ"}), name("FWDQM", {"&DESTQM", "&REPLYQM"})};
        rule.keeps_header = choice("HEADER", std::array<std::string_view, 2>{"YES", "NO"}) == 0;
        if (rule.forward_to.queue.empty()) fault(find("ACTION")->offset, "ACTION(FWD) needs a queue in FWDQ");
        rule.text += fmt::format(" FWDQ({})", mqsc::in_quotes(rule.forward_to.queue));
        if (!rule.forward_to.manager.empty())
            rule.text += fmt::format(" FWDQM({})", mqsc::in_quotes(rule.forward_to.manager));
        if (!rule.keeps_header) rule.text += " HEADER(NO)";
    }

    const mqsc::Statement& entry_;
    RulesTable& table_;
    std::map<std::string, Item, std::less<>> items_;
};

/// No message gets past a rule that has no pattern and cannot fail.
void warn_of_unreachable_rules(RulesTable& table) {
    const auto last = std::ranges::find_if(table.rules, [](const Rule& rule) {
        return rule.texts.empty() && rule.numbers.empty() &&
               (rule.action == Rule::Action::ignore || rule.action == Rule::Action::discard);
    });
    if (last == table.rules.end() || last + 1 == table.rules.end()) return;
    table.warnings.push_back(
        {{(last + 1)->line, 1},
         fmt::format("no message gets this far: the rule on line {} takes them all", last->line)});
}

}  // namespace

std::string_view to_string(Rule::Action action) {
    return action_words.at(static_cast<std::size_t>(action));
}

bool RulesReader::feed(std::string_view line) {
    script_.feed(line);
    return take_entries();
}

RulesTable RulesReader::finish() && {
    script_.finish();
    take_entries();
    if (table_.rules.size() > max_rules)
        table_.faults.push_back(
            {{table_.rules[max_rules].line, 1}, fmt::format("a table can hold at most {} rules", max_rules)});
    if (table_.rules.empty() && table_.faults.empty())
        table_.faults.push_back({{}, "the table has no rule; one such as ACTION(RETRY) is needed"});
    if (table_.faults.empty()) warn_of_unreachable_rules(table_);
    return std::move(table_);
}

bool RulesReader::take_entries() {
    for (const mqsc::Statement& entry : std::exchange(script_.ready(), {}))
        if (entry.kind != mqsc::Statement::Kind::remark) EntryReader{entry, table_}.read();
    return table_.faults.size() < max_table_faults && table_.rules.size() <= max_rules;
}

}  // namespace qm

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/base/backoff.h"
#include "libqm/mqsc/script.h"
#include "storage/model/descriptor.h"

// The dead-letter handler's rules table, in IBM MQ's language. qmkit-rules(5) describes it.

namespace qm {

inline constexpr std::size_t max_rules = 1000;

struct Rule {
    enum class Action { discard, ignore, retry, forward };

    /// A pattern for a text field, in which `?` is one character and `*` any run of them.
    struct TextPattern {
        const std::string& (*field)(const Descriptor&);
        std::string pattern;
    };
    struct NumberPattern {
        std::int32_t (*field)(const Descriptor&);
        std::int32_t value;
    };

    std::size_t line = 0;
    /// Its keywords in a standard form and order, without RETRY. Two rules that differ here differ in effect.
    std::string text;
    std::vector<TextPattern> texts;
    std::vector<NumberPattern> numbers;
    Action action = Action::ignore;
    /// FWDQ and FWDQM, which may be &DESTQ and the like.
    Address forward_to;
    bool keeps_header = true;
    /// PUTAUT(CTX): the message's own user must be allowed to put it.
    bool checks_user = false;
    std::uint32_t attempts = 1;

    /// These need a dead-letter header.
    [[nodiscard]] bool matches(const Descriptor& descriptor) const;
    [[nodiscard]] Address forward_address(const Descriptor& descriptor) const;
};

/// DISCARD, IGNORE, RETRY or FWD.
std::string_view to_string(Rule::Action action);

struct RulesTable {
    struct Fault {
        /// Line 0 is the table as a whole.
        mqsc::Place place;
        std::string what;
    };

    std::string input_queue;
    std::string input_manager;
    Backoff retry_interval{std::chrono::seconds{60}, std::chrono::seconds{60}};
    /// How long the handler stays once it is idle.
    Duration wait = Duration::max();
    std::vector<Rule> rules;
    /// A table with any of these must not be run.
    std::vector<Fault> faults;
    std::vector<Fault> warnings;
};

/// Takes a table line by line.
class RulesReader {
public:
    /// The line is without its ending. Returns false once there are too many faults or rules to go on.
    bool feed(std::string_view line);
    RulesTable finish() &&;

private:
    bool take_entries();

    mqsc::ScriptReader script_;
    RulesTable table_;
};

}  // namespace qm

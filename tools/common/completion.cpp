#include "tools/common/completion.h"

#include <algorithm>
#include <map>

#include "libqm/base/text.h"
#include "tools/common/live_names.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

/// What a half-typed command line says about the word under the cursor.
struct Cursor {
    CommandDefinition* command = nullptr;
    /// The option or positional argument whose value the word is, if any.
    const OptionDefinition* owner = nullptr;
    bool options_allowed = true;
    std::string manager;
    bool on_topic = false;
};

const OptionDefinition* positional_at(CommandDefinition& command, std::size_t index) {
    const auto positionals = command.positionals();
    if (index < positionals.size()) return positionals[index];
    return !positionals.empty() && positionals.back()->repeatable ? positionals.back() : nullptr;
}

/// Reads the whole line, since the manager may be named after the cursor. Unlike the parser, it refuses
/// nothing.
Cursor locate_cursor(CommandDefinition& root, std::span<const std::string> words, std::size_t index) {
    Cursor cursor{.command = &root};
    auto* command = &root;
    const OptionDefinition* awaiting = nullptr;
    std::size_t operands = 0;
    bool after_dashes = false;
    const auto note_value = [&](const OptionDefinition* owner, std::string_view value) {
        if (owner && owner->completion == Completion::manager &&
            (owner->is_called("-m") || owner->is_positional()))
            cursor.manager = value;
    };

    for (std::size_t at = 0; at < words.size(); ++at) {
        const std::string_view word = words[at];
        if (awaiting && awaiting->takes_several && word.size() > 1 && word.starts_with('-'))
            awaiting = nullptr;
        const bool is_value = awaiting || after_dashes;
        const auto* owner = awaiting ? awaiting : positional_at(*command, operands);
        if (at == index) {
            cursor.command = command;
            cursor.owner = owner;
            cursor.options_allowed = !is_value;
        }
        if (is_value || !word.starts_with('-') || word == "-") {
            auto* subcommand = is_value ? nullptr : command->find_subcommand(word);
            if (at != index) note_value(owner, word);
            if (subcommand) command = subcommand;
            if (!subcommand && !awaiting) ++operands;
            if (awaiting && !(awaiting->takes_several && operands > 0)) awaiting = nullptr;
        } else if (word == "--") {
            after_dashes = true;
        } else if (const auto* option = command->find_option(word)) {
            if (!option->is_flag) awaiting = option;
            // In every command that has it, this flag makes the first argument a topic.
            if (option->is_flag && word == "--topic") cursor.on_topic = true;
        } else if (word.starts_with("--")) {
            if (const auto equals = word.find('='); equals != std::string_view::npos)
                note_value(command->find_option(word.substr(0, equals)), word.substr(equals + 1));
        } else {
            note_value(command->find_option(word.substr(0, 2)), word.substr(2));
        }
    }
    return cursor;
}

/// The words that begin with what has been typed, with their descriptions.
class Offers {
public:
    explicit Offers(std::string_view typed) : typed_(typed) {}

    void add(const std::string& word, std::string_view description = {}) {
        if (word.starts_with(typed_) && printable(word) == word) offers_.emplace(word, description);
    }

    void add_options_of(CommandDefinition& command) {
        for (const auto* option : command.named_options())
            for (const auto name : option->names) add(std::string(name), option->help);
        add("--help", "Show the help");
        add("--version", "Show the version");
    }

    /// `lead` is the part of the word before the value: "--to=", or nothing.
    void add_values_of(const OptionDefinition& owner, std::string lead, const Cursor& cursor) {
        for (const auto& choice : owner.choices) add(lead + choice);
        auto kind = owner.completion;
        if (kind == Completion::queue && cursor.on_topic && owner.is_positional()) kind = Completion::topic;
        if (const auto at = typed_.find('@');
            (kind == Completion::queue || kind == Completion::destination) && at != std::string_view::npos) {
            kind = Completion::manager;
            lead = typed_.substr(0, at + 1);
        }
        // The SYSTEM objects would bury the user's own, so they wait for a first letter.
        for (const auto& name : live_names(kind, cursor.manager))
            if (typed_.size() > lead.size() || !name.starts_with("SYSTEM.")) add(lead + name);
        if (kind == Completion::reason && typed_.size() > lead.size())
            for (const auto& info : reasons())
                add(lead + std::to_string(static_cast<int>(info.reason)), info.name);
    }

    void print() const {
        println("words");
        for (const auto& [word, description] : offers_) {
            const auto first_sentence = description.substr(0, description.find(". "));
            println("{}{}{}", word, description.empty() ? "" : "\t", printable(first_sentence));
        }
    }

private:
    std::string_view typed_;
    std::map<std::string, std::string_view> offers_;
};

}  // namespace

void print_completions(CommandDefinition& root, std::span<const std::string> request) {
    const auto index = request.empty() ? std::nullopt : parse_integer(request.front());
    if (!index || *index < 0 || *index >= std::ssize(request) - 1)
        throw Error(Exit::usage, "--complete needs an index, and the words that it counts in");
    const auto words = request.subspan(1);
    const auto& typed = words[static_cast<std::size_t>(*index)];
    const auto cursor = locate_cursor(root, words, static_cast<std::size_t>(*index));

    Offers offers(typed);
    const auto* owner = cursor.owner;
    std::string lead;
    if (cursor.options_allowed && typed.starts_with('-')) {
        offers.add_options_of(*cursor.command);
        if (const auto equals = typed.find('='); equals != std::string::npos) {
            owner = cursor.command->find_option(std::string_view(typed).substr(0, equals));
            lead = typed.substr(0, equals + 1);
        } else if (owner && !owner->takes_signed_words) {
            owner = nullptr;
        }
    } else if (cursor.options_allowed) {
        for (const auto& subcommand : cursor.command->subcommands)
            offers.add(std::string(subcommand.definition().name), subcommand.definition().summary);
    }

    if (owner && owner->completion == Completion::file) return println("files");
    if (owner && owner->completion == Completion::folder) return println("folders");
    if (owner) offers.add_values_of(*owner, lead, cursor);
    offers.print();
}

}  // namespace qm::cli

#include "tools/common/manual.h"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "libqm/base/text.h"
#include "libqm/base/version.h"
#include "tools/common/help.h"

namespace qm::cli {
namespace {

/// Text that roff prints as it is, so that what is copied from a page works in a shell.
std::string roff_escaped(std::string_view text) {
    std::string escaped;
    for (const char* next = text.begin(); next != text.end();) {
        switch (const auto code = utf8::next(next, text.end())) {
            case '\\': escaped += "\\e"; break;
            case '-': escaped += "\\-"; break;
            case '\'': escaped += "\\(aq"; break;
            case '"': escaped += "\\(dq"; break;
            case '`': escaped += "\\(ga"; break;
            case '^': escaped += "\\(ha"; break;
            case '~': escaped += "\\(ti"; break;
            case '.': escaped += escaped.empty() || std::isspace(escaped.back()) != 0 ? "\\&." : "."; break;
            default:
                escaped +=
                    code < 0x80 ? std::string(1, static_cast<char>(code)) : fmt::format("\\[u{:04X}]", code);
        }
    }
    return escaped;
}

class ManualPage {
public:
    explicit ManualPage(CommandDefinition& root) {
        line(".\\\" Written by scripts/generate, from the command's definition in tools/.");
        line(fmt::format(R"(.TH {} 1 {} "qmkit {}" "qmkit manual")", to_upper(root.name), release_date(),
                         version()));
        line(".nh\n.ad l");
        heading(".SH NAME");
        text(fmt::format("{} - {}", root.name, root.summary));
        heading(".SH SYNOPSIS");
        add_synopses(root);
        heading(".SH DESCRIPTION");
        add_description(root.description.empty() ? root.summary : root.description);
        add_options(root);
        if (!root.subcommands.empty()) heading(".SH SUBCOMMANDS");
        add_subcommands(root);
        add_exit_statuses(root);
        add_examples(root);
        heading(".SH SEE ALSO");
        line(".BR qmkit (7),");
        text("for the other commands, the environment variables and the conventions that they share.");
    }

    [[nodiscard]] const std::string& roff() const { return roff_; }

private:
    void line(std::string_view roff) {
        roff_.append(roff).push_back('\n');
        under_heading_ = false;
    }

    void heading(std::string_view roff) {
        line(roff);
        under_heading_ = true;
    }

    void start_paragraph() {
        if (!under_heading_) line(".PP");
    }

    void text(std::string_view plain) {
        for (const auto& each : wrapped(roff_escaped(plain), 78)) line(each);
    }

    void verbatim(std::string_view plain) {
        line(fmt::format(".PP\n.RS 4\n.EX\n{}\n.EE\n.RE", roff_escaped(plain)));
    }

    void add_synopses(CommandDefinition& command) {
        if (command.action) {
            if (!under_heading_) line(".br");
            line(".B " + roff_escaped(command.full_name()));
            text(synopsis(command));
        }
        for (const auto& subcommand : command.subcommands) add_synopses(subcommand.definition());
    }

    void add_description(std::string_view description) {
        for (const auto paragraph : paragraphs(description)) {
            if (is_verbatim(paragraph)) {
                verbatim(paragraph);
            } else {
                start_paragraph();
                text(paragraph);
            }
        }
    }

    void add_option(const OptionDefinition& option) {
        line(".TP");
        std::string term;
        if (!option.is_positional())
            for (const auto name : option.names)
                term += fmt::format("{}\\fB{}\\fR", term.empty() ? "" : ", ", roff_escaped(name));
        if (!option.is_flag)
            term += fmt::format("{}\\fI{}\\fR", term.empty() ? "" : " ", roff_escaped(value_label(option)));
        line(term);
        text(explanation(option));
    }

    static std::vector<OptionGroup> own_option_groups(CommandDefinition& command) {
        std::vector<OptionDefinition*> options;
        for (auto& option : command.options) options.push_back(&option);
        return grouped(options);
    }

    void add_options(CommandDefinition& root) {
        heading(".SH OPTIONS");
        line(".B \\-\\-help\nprints a summary of this page, and\n.B \\-\\-version\nthe version.");
        for (const auto& group : own_option_groups(root)) {
            heading(".SS " + roff_escaped(group.heading));
            for (const auto* option : group.options) add_option(*option);
        }
    }

    /// Options that an earlier subcommand has in the same words, such as the selection, are only named.
    void add_subcommand_options(CommandDefinition& command) {
        for (const auto& group : own_option_groups(command)) {
            std::vector<std::string_view> repeated;
            for (const auto* option : group.options) {
                const auto is_same = [&](const auto* other) {
                    return other->names == option->names && other->help == option->help;
                };
                if (!option->is_positional() && std::ranges::any_of(described_, is_same)) {
                    repeated.push_back(option->name());
                } else {
                    add_option(*option);
                    described_.push_back(option);
                }
            }
            if (repeated.empty()) continue;
            start_paragraph();
            text(fmt::format("{}, as above: {}.", group.heading, fmt::join(repeated, ", ")));
        }
    }

    void add_subcommands(CommandDefinition& parent) {
        for (const auto& subcommand : parent.subcommands) {
            auto& command = subcommand.definition();
            heading(".SS " + roff_escaped(command.full_name()));
            text(fmt::format("{}{}{}", to_upper(command.summary.substr(0, 1)), command.summary.substr(1),
                             command.summary.ends_with('.') ? "" : "."));
            add_description(command.description);
            add_subcommand_options(command);
            if (!command.exits.empty()) line(".PP\nExit status:");
            list_exits(command);
            add_subcommands(command);
        }
    }

    void list_exits(const CommandDefinition& command) {
        for (const auto& exit : command.exits) {
            line(fmt::format(".TP\n.B {}", exit.status));
            text(exit.meaning);
        }
    }

    void add_exit_statuses(const CommandDefinition& root) {
        heading(".SH EXIT STATUS");
        list_exits(root);
        if (root.exits.empty()) line("As in\n.BR qmkit (7).");
    }

    void add_examples(const CommandDefinition& command) {
        for (const auto& example : command.examples) {
            if (!std::exchange(has_examples_, true)) heading(".SH EXAMPLES");
            start_paragraph();
            text(fmt::format("{}:", example.what.substr(0, example.what.find_last_not_of(".:") + 1)));
            verbatim(example.command_line);
        }
        for (const auto& subcommand : command.subcommands) add_examples(subcommand.definition());
    }

    std::string roff_;
    bool under_heading_ = false;
    bool has_examples_ = false;
    std::vector<const OptionDefinition*> described_;
};

}  // namespace

std::string manual_page(CommandDefinition& root) {
    return ManualPage(root).roff();
}

}  // namespace qm::cli

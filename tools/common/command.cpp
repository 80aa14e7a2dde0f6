#include "tools/common/command.h"

#include <malloc.h>
#include <unistd.h>

#include "libqm/base/version.h"
#include "libqm/manager/job_control.h"
#include "libqm/manager/manager.h"
#include "tools/common/completion.h"
#include "tools/common/definition.h"
#include "tools/common/help.h"
#include "tools/common/manual.h"
#include "tools/common/output.h"
#include "tools/common/parser.h"

namespace qm::cli {
namespace {

OptionDefinition& add_option_to(CommandDefinition& command, std::string_view names,
                                std::string_view placeholder, std::string_view help) {
    auto& option = command.options.emplace_back();
    for (std::size_t start = 0; start < names.size(); start += option.names.back().size() + 1)
        option.names.push_back(names.substr(start, names.find(',', start) - start));
    option.placeholder = placeholder;
    option.help = help;
    option.group = command.current_group;
    return option;
}

/// Each step of a bulk job frees a few megabytes that the next one needs. Handing them back to the kernel in
/// between would only cost page faults.
void keep_freed_memory() {
    ::mallopt(M_TOP_PAD, 1 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 48 << 20);
    ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
}

int carry_out(const CommandLine& line, CommandDefinition& root) {
    switch (line.request) {
        case CommandLine::Request::help: write(help_text(*line.command)); break;
        case CommandLine::Request::version: println("{} (qmkit) {}", root.name, version()); break;
        case CommandLine::Request::manual: write(manual_page(root)); break;
        case CommandLine::Request::completions: print_completions(root, line.operands); break;
        case CommandLine::Request::action: line.apply(); return line.command->action();
    }
    return status(Exit::done);
}

int report_failure(const Error& error, const CommandDefinition& command) {
    if (error.exit() != Exit::usage) {
        report(error);
        return status(error.exit());
    }
    const auto see_help = fmt::format("See {} --help.", command.full_name());
    report(error.cure().empty() ? Error(Exit::usage, error.summary(), see_help) : error);
    for (const auto* level = &command; level; level = level->parent)
        if (level->usage_status != status(Exit::usage)) return level->usage_status;
    return status(Exit::usage);
}

}  // namespace

Option& Option::required() {
    definition_->required = true;
    return *this;
}

Option& Option::completes(Completion completion) {
    definition_->completion = completion;
    return *this;
}

Option& Option::one_of(std::vector<std::string> choices) {
    definition_->choices = std::move(choices);
    return *this;
}

Option& Option::excludes(Option& other) {
    definition_->excluded.push_back(other.definition_);
    return *this;
}

Option& Option::may_be_empty() {
    definition_->may_be_empty = true;
    return *this;
}

Option& Option::takes_signed_words() {
    definition_->takes_signed_words = true;
    return *this;
}

Option& Option::takes_several() {
    definition_->takes_several = true;
    return *this;
}

Option& Option::may_be_last_argument() {
    definition_->may_be_last_argument = true;
    return *this;
}

void exclusive(std::initializer_list<Option*> options) {
    for (const auto* later = options.begin(); later != options.end(); ++later)
        for (const auto* earlier = options.begin(); earlier != later; ++earlier)
            (*later)->excludes(**earlier);
}

bool Option::given() const {
    return definition_->given;
}

Command::Command(const char* name, const char* summary)
    : definition_(std::make_unique<CommandDefinition>(CommandDefinition{.name = name, .summary = summary})) {}

Command::~Command() = default;

Command& Command::describe(const char* text) {
    definition_->description = text;
    return *this;
}

Command& Command::example(const char* what, const char* command_line) {
    definition_->examples.push_back({what, command_line});
    return *this;
}

Command& Command::exits(int status, const char* meaning) {
    definition_->exits.push_back({status, meaning});
    return *this;
}

Command& Command::group(const char* heading) {
    definition_->current_group = heading;
    return *this;
}

Command& Command::usage_status(int status) {
    definition_->usage_status = status;
    return *this;
}

Option& Command::flag(const char* names, bool& value, const char* help) {
    auto& added = add_option_to(*definition_, names, "", help);
    added.is_flag = true;
    added.take = [&value](const std::string&) { value = true; };
    return added.handle;
}

Option& Command::option(const char* names, const char* placeholder, std::string& value, const char* help) {
    auto& added = add_option_to(*definition_, names, placeholder, help);
    added.take = [&value](const std::string& given) { value = given; };
    return added.handle;
}

Option& Command::option(const char* names, const char* placeholder, std::vector<std::string>& values,
                        const char* help) {
    auto& added = add_option_to(*definition_, names, placeholder, help);
    added.repeatable = true;
    added.take = [&values](const std::string& given) { values.push_back(given); };
    return added.handle;
}

Option& Command::option(const char* names, const char* placeholder,
                        std::function<void(const std::string&)> take, const char* help) {
    auto& added = add_option_to(*definition_, names, placeholder, help);
    added.repeatable = !added.is_positional();
    added.take = std::move(take);
    return added.handle;
}

void Command::ignore_flag(const char* names, const char* help) {
    static bool ignored = false;
    group(no_effect_heading).flag(names, ignored, help);
}

Option& Command::ignore_option(const char* names, const char* placeholder, const char* help) {
    const auto ignore = [](const std::string& /*value*/) {};
    return group(no_effect_heading).option(names, placeholder, ignore, help);
}

Command& Command::subcommand(const char* name, const char* summary) {
    auto& added = definition_->subcommands.emplace_back(name, summary);
    added.definition_->parent = definition_.get();
    return added;
}

Command& Command::action(Action action) {
    definition_->action = std::move(action);
    return *this;
}

int Command::run(int argc, char** argv) {
    Manager::handle_warnings([](const std::string& warning) { warn(warning); });
    const CommandDefinition* chosen = definition_.get();
    try {
        keep_freed_memory();

        handle_stops();
        prepare_streams(definition_->name);
        const std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
        const CommandLine line(*definition_, arguments);
        chosen = line.command;
        const int result = carry_out(line, *definition_);
        flush();
        return result;
    } catch (const std::exception&) {
        return report_failure(current_error(), *chosen);
    }
}

}  // namespace qm::cli

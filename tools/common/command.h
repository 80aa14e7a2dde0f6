#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "libqm/base/reason.h"

namespace qm::cli {

/// What the shell offers for a value.
enum class Completion {
    nothing,
    file,
    folder,
    manager,
    queue,
    /// Those that dead letters were bound for, or else as `queue`.
    destination,
    channel,
    topic,
    reason,
    reroute_template,
    task
};

inline constexpr const char* no_effect_heading = "Accepted for IBM MQ scripts, with no effect";

struct CommandDefinition;
struct OptionDefinition;

/// One option or argument. The methods return it, to be chained.
class Option {
public:
    explicit Option(OptionDefinition& definition) : definition_(&definition) {}

    Option& required();
    Option& completes(Completion completion);
    /// Allows only these values, and offers them.
    Option& one_of(std::vector<std::string> choices);
    /// The two cannot be given together.
    Option& excludes(Option& other);
    /// Accepts an empty value. Otherwise one is a usage error, so that an unset shell variable is noticed.
    Option& may_be_empty();
    /// For a repeatable positional argument: it takes words like setmqaut's `+put -get`. Any word that is not
    /// exactly an option's name is then an argument, so the command's options cannot have attached values.
    Option& takes_signed_words();
    /// For a repeatable option: where it follows an argument, it takes every word up to the next option, so
    /// that `QUEUE --file *.xml` works.
    Option& takes_several();
    /// Its value may also follow the last positional argument, without the option's name.
    Option& may_be_last_argument();
    /// Whether the user gave it. Valid once the command line is parsed.
    [[nodiscard]] bool given() const;

private:
    OptionDefinition* definition_;
};

/// A command's options and manual, defined once. Parsing, --help, --version, the manual page and the shell
/// completions all come from it. Strings are not copied, so pass literals.
///
/// `names` is like "-n,--count"; a name without dashes, like "QUEUE", is a positional argument. IBM's
/// "-lf" is a name too. A one-letter option may have its value attached: -iQ1. A subcommand also takes the
/// options of the commands above it.
class Command {
public:
    using Action = std::function<int()>;

    Command(const char* name, const char* summary);
    ~Command();

    /// The manual's description. An empty line starts a paragraph.
    Command& describe(const char* text);
    Command& example(const char* what, const char* command_line);
    /// Documents an exit status.
    Command& exits(int status, const char* meaning);
    /// Starts a heading for the options that follow.
    Command& group(const char* heading);
    /// The exit status for bad usage, where it is not 64.
    Command& usage_status(int status);

    Option& flag(const char* names, bool& value, const char* help);
    Option& option(const char* names, const char* placeholder, std::string& value, const char* help);
    /// May be repeated; a positional one takes all the remaining arguments.
    Option& option(const char* names, const char* placeholder, std::vector<std::string>& values,
                   const char* help);
    /// May be repeated, unless it is positional: `take` gets each value in turn, and throws Error if it is
    /// bad.
    Option& option(const char* names, const char* placeholder, std::function<void(const std::string&)> take,
                   const char* help);

    /// Accept options of IBM's that have no meaning without a server, and say so in the help.
    void ignore_flag(const char* names, const char* help);
    Option& ignore_option(const char* names, const char* placeholder, const char* help);

    Command& subcommand(const char* name, const char* summary);
    /// What to do once the command line is parsed. It returns the exit status.
    Command& action(Action action);

    /// Parses, runs the chosen action and flushes standard output. Reports any exception on standard error,
    /// with its reason and cure, and returns its exit status.
    int run(int argc, char** argv);

    /// For tools/common alone.
    [[nodiscard]] CommandDefinition& definition() const { return *definition_; }

private:
    std::unique_ptr<CommandDefinition> definition_;
};

/// At most one of these options may be given.
void exclusive(std::initializer_list<Option*> options);

constexpr int status(Exit exit) {
    return static_cast<int>(exit);
}

}  // namespace qm::cli

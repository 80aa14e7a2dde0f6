#include "tools/qmget/consumer.h"

#include "libqm/base/text.h"
#include "libqm/messages/backout.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/shell.h"

namespace qm::cli {
namespace {

constexpr Duration usual_retry_delay = std::chrono::seconds{5};

/// How the command ended, and the end of what it wrote to standard error, as whole characters.
std::string detail_of(const ShellResult& result) {
    std::string_view errors = result.last_errors;
    while (!errors.empty() && (static_cast<unsigned char>(errors.front()) & 0xC0U) == 0x80U)
        errors.remove_prefix(1);
    errors = errors.substr(0, errors.find_last_not_of(" \t\r\n") + 1);
    if (errors.empty()) return result.ending();
    return fmt::format("{}: {}", result.ending(), is_utf8(errors) ? std::string{errors} : printable(errors));
}

void tell_of_backout(std::string_view id, const ShellResult& result, const BackedOut& outcome) {
    note(fmt::format("message {}: {}; backout count {}{}; {}", id, result.ending(), outcome.backout_count,
                     outcome.threshold > 0 ? fmt::format(" of {}", outcome.threshold) : "",
                     outcome.moved_to.empty() ? "it stays" : "moved to " + outcome.moved_to));
    for (const Error& refusal : outcome.refusals)
        warn(fmt::format("{}\n{}", refusal.summary(), refusal.cure()));
}

}  // namespace

Option& Consumer::add_to(Command& command) {
    Option& exec = command.option(
        "--exec", "COMMAND", command_,
        "Run a shell command for each, with the body as its input and the descriptor in QM_MSG_* variables. "
        "Exit 0 removes the message, 75 ends the run, and any other backs the message out");
    command.option(
        "--retry-delay", "TIME", [this](const std::string& text) { retry_delay_ = parse_duration(text); },
        "With --exec and --follow: how long a message rests after it has failed (default: 5s)");
    return exec;
}

void Consumer::prepare(GetOptions& options) const {
    const bool follows = options.wait == GetOptions::forever;
    if (retry_delay_ && !(wanted() && follows))
        throw Error{Exit::usage, "--retry-delay needs --exec and --follow",
                    "Any other run tries each message once."};
    if (!wanted()) return;
    options.at_once = 1;
    rest_backed_out(options,
                    follows ? std::optional{retry_delay_.value_or(usual_retry_delay)} : std::nullopt);
}

void Consumer::consume(Manager& manager, Getter& getter, const Message& message) {
    const std::string id = to_hex(message.id);
    const ShellResult result =
        run_shell({.text = command_,
                   .variables = message_variables(message, getter.queue(), manager.name()),
                   .input = message.body});
    if (result.succeeded()) return getter.settle();
    // Ctrl-C reaches the command too, and that is not the message's fault.
    if (interrupted()) return;
    if (result.exit_status == temporary_failure)
        throw Error{Exit::try_later,
                    fmt::format("the command is in trouble ({}), so message {} stays as it was",
                                result.ending(), id)};
    failed_ = true;
    tell_of_backout(id, result, back_out(getter, detail_of(result)));
    forwarding_.run_meanwhile(manager);
}

}  // namespace qm::cli

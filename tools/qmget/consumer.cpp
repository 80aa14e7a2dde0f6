#include "tools/qmget/consumer.h"

#include "libqm/base/text.h"
#include "libqm/messages/backout.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/shell.h"

namespace qm::cli {
namespace {

constexpr Duration usual_retry_delay = std::chrono::seconds{5};
/// Keeps --retry-delay 0 from spinning.
constexpr Duration least_retry_delay = std::chrono::milliseconds{20};

/// How the command ended, and the end of what it wrote to standard error, as whole characters.
std::string detail_of(const ShellResult& result) {
    std::string_view errors = result.last_errors;
    while (!errors.empty() && (static_cast<unsigned char>(errors.front()) & 0xC0U) == 0x80U)
        errors.remove_prefix(1);
    errors = errors.substr(0, errors.find_last_not_of(" \t\r\n") + 1);
    if (errors.empty()) return result.ending();
    return fmt::format("{}: {}", result.ending(), is_utf8(errors) ? std::string{errors} : printable(errors));
}

void tell_of_backout(std::string_view cause, const BackedOut& outcome) {
    std::string fate = outcome.moved_to.empty() ? "it stays" : "moved to " + outcome.moved_to;
    if (outcome.delay > Duration{0}) fate += ", and is due again in " + to_string(outcome.delay);
    note(fmt::format("message {}: {}; backout count {}{}; {}", to_hex(outcome.id), cause,
                     outcome.backout_count,
                     outcome.threshold > 0 ? fmt::format(" of {}", outcome.threshold) : "", fate));
    if (const auto& refusal = outcome.refusal)
        warn(fmt::format("{}\n{}", refusal->summary(), refusal->cure()));
}

}  // namespace

Option& Consumer::add_exec_to(Command& command) {
    return command.option(
        "--exec", "COMMAND", command_,
        "Run a shell command for each, with the body as its input and the descriptor in QM_MSG_* variables. "
        "Exit 0 removes the message, 75 ends the run, and any other backs the message out");
}

void Consumer::add_to(Command& command) {
    using Text = const std::string&;
    command.group("With --exec");
    command.option(
        "--timeout", "TIME", [this](Text text) { timeout_ = parse_duration(text); },
        "End a command that takes longer, with its children, and back its message out");
    command.option(
        "--retry-delay", "TIME[..TIME]", [this](Text text) { retry_delay_ = parse_backoff(text); },
        "Delay a message that has failed, for every consumer. 5s..10m doubles the delay at each failure. "
        "Without it, --follow tries again after 5s");
}

void Consumer::prepare(GetOptions& options) const {
    options.on_dead_worker = [](const BackedOut& outcome) { tell_of_backout("its worker died", outcome); };
    if (!wanted()) {
        if (retry_delay_ || timeout_)
            throw Error{Exit::usage, fmt::format("{} needs --exec", timeout_ ? "--timeout" : "--retry-delay"),
                        "To wait for a message, use --wait."};
        return;
    }
    if (timeout_ == Duration{0}) throw Error{Exit::usage, "--timeout must be more than 0"};
    options.at_once = 1;
    options.from_head = options.is_worker = true;
    std::optional<Duration> rest;
    if (options.wait == GetOptions::forever) rest = usual_retry_delay;
    if (retry_delay_ && options.wait > Duration{0}) rest = std::max(retry_delay_->first, least_retry_delay);
    options.ready_at = rest_after_failure(rest);
}

bool Consumer::consume(Manager& manager, Getter& getter, const Message& message) {
    const ShellResult result =
        run_shell({.text = command_,
                   .variables = message_variables(message, getter.queue(), manager.name()),
                   .input = message.body,
                   .inherited = getter.claim_descriptor(),
                   .timeout = timeout_});
    if (result.succeeded()) return true;
    // Ctrl-C reaches the command too, and that is not the message's fault.
    if (interrupted() && !result.timed_out) return false;
    if (result.exit_status == temporary_failure && !result.timed_out)
        throw Error{Exit::try_later,
                    fmt::format("the command is in trouble ({}), so message {} stays as it was",
                                result.ending(), to_hex(message.id))};

    failed_ = true;
    BackedOut outcome = getter.back_out(detail_of(result), retry_delay_.value_or(Backoff{}));
    outcome.id = message.id;  // It may not be the first of its group.
    tell_of_backout(result.ending(), outcome);
    return false;
}

}  // namespace qm::cli

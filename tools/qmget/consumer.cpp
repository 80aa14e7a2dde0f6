#include "tools/qmget/consumer.h"

#include <cerrno>

#include "libqm/base/text.h"
#include "libqm/messages/backout.h"
#include "libqm/messages/respond.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/output_pipe.h"
#include "tools/common/shell.h"

namespace qm::cli {
namespace {

constexpr Duration usual_retry_delay = std::chrono::seconds{5};
/// Keeps --retry-delay 0 from spinning.
constexpr Duration least_retry_delay = std::chrono::milliseconds{20};

/// The cause, and the end of what the command wrote to standard error, as whole characters.
std::string with_errors(const std::string& cause, const ShellResult& result) {
    std::string_view errors = result.last_errors;
    while (!errors.empty() && (static_cast<unsigned char>(errors.front()) & 0xC0U) == 0x80U)
        errors.remove_prefix(1);
    errors = errors.substr(0, errors.find_last_not_of(" \t\r\n") + 1);
    if (errors.empty()) return cause;
    return fmt::format("{}: {}", cause, is_utf8(errors) ? std::string{errors} : printable(errors));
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
    exclusive({&command.flag("--reply", replies_,
                             "Its output answers the request, in the commit that removes that"),
               &command
                    .option(
                        "--to", "QUEUE[@QMGR]", [this](Text text) { destination_ = parse_address(text); },
                        "Its output goes to this queue, in the commit that removes the input")
                    .completes(Completion::queue)});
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
        if (keeps_output())
            throw Error{Exit::usage, fmt::format("{} needs --exec", replies_ ? "--reply" : "--to"),
                        "To move messages as they are, use qmreroute."};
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

std::unique_ptr<Putter> Consumer::open_destination(Manager& manager) {
    if (!destination_) return nullptr;
    auto putter = std::make_unique<Putter>(manager, *destination_, PutOptions{});
    putter->check_destination();
    if (putter->dynamic_queue().empty()) return putter;
    destination_->queue = putter->dynamic_queue();
    note(fmt::format("created queue {} from the model", destination_->queue));
    return putter;
}

void Consumer::consume(Manager& manager, Getter& getter, const Chunk& claimed,
                       const std::function<Message(const Message&)>& view) {
    UnitOfWork outputs{manager, "qmget"};
    std::optional<Failure> failure;
    claimed.for_each([&](const Message& message) {
        if (!failure) failure = run(manager, getter, view(message), outputs);
    });
    if (!failure && !keeps_output()) return getter.settle();
    if (!failure) {
        outputs.take(claimed);
        outputs.commit();
        return;
    }
    // Ctrl-C reaches the command too, and that is not the message's fault.
    if (interrupted()) return;
    // Nor is it that the command had nowhere to print.
    if (const auto pipe = OutputPipe::open(); !keeps_output() && pipe && pipe->reader_has_gone())
        throw output_error(EPIPE);

    failed_ = true;
    BackedOut outcome = getter.back_out(failure->detail, retry_delay_.value_or(Backoff{}));
    outcome.id = failure->id;  // It may not be the first of its group.
    tell_of_backout(failure->cause, outcome);
}

std::optional<Consumer::Failure> Consumer::run(Manager& manager, const Getter& getter, const Message& message,
                                               UnitOfWork& outputs) const {
    if (replies_ && message.descriptor.reply_to.queue.empty()) {
        constexpr const char* cause = "it names no reply-to queue";
        return Failure{message.id, cause, cause};
    }
    const ShellResult result =
        run_shell({.text = command_,
                   .variables = message_variables(message, getter.queue(), manager.name()),
                   .input = message.body,
                   .keeps_output = keeps_output(),
                   .inherited = getter.claim_descriptor(),
                   .timeout = timeout_});
    if (result.exit_status == temporary_failure && !result.timed_out && !interrupted())
        throw Error{Exit::try_later,
                    fmt::format("the command is in trouble ({}), so message {} stays as it was",
                                result.ending(), to_hex(message.id))};
    if (result.output.size() > longest_body) {
        const std::string cause =
            fmt::format("the command printed more than the {} bytes that a message may have", longest_body);
        return Failure{message.id, cause, cause};
    }
    if (!result.succeeded())
        return Failure{message.id, result.ending(), with_errors(result.ending(), result)};
    if (!keeps_output()) return std::nullopt;
    // A pipeline hides the failure of its first command.
    if (constexpr const char* cause = "the command printed nothing"; result.output.empty())
        return Failure{message.id, cause, with_errors(cause, result)};
    return put_output(message, result.output, outputs);
}

/// A refusal is the message's own failure, unless --to would refuse the next message too.
std::optional<Consumer::Failure> Consumer::put_output(const Message& message, std::string_view output,
                                                      UnitOfWork& outputs) const try {
    replies_ ? put_reply(outputs, message, output) : put_successor(outputs, message, output, *destination_);
    return std::nullopt;
} catch (const Error& refusal) {
    const Reason reason = refusal.reason();
    const bool too_long = reason == Reason::msg_too_big_for_q || reason == Reason::msg_too_big_for_q_mgr;
    if (reason == Reason::q_mgr_not_available || (destination_ && !too_long)) throw;
    return Failure{message.id, refusal.summary(), refusal.summary()};
}

}  // namespace qm::cli

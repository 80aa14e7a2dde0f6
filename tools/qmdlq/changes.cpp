#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/dead_letters/archive.h"
#include "tools/common/output.h"
#include "tools/common/retrying.h"
#include "tools/qmdlq/subcommands.h"

namespace qm::cli {

Changes::Changes(Command& command, DeadLetterSource& source) : source_(source) {
    add_retry(command.subcommand("retry", "send each message to its own destination, without its header"));

    source.add_change_to(
        command.subcommand("archive", "set messages aside, where they do not count and do not expire")
            .action([this] { return run_move(source_.to_change(), "archive", "archived", archive); }));

    Command& restoring = command.subcommand("restore", "make archived messages unresolved again");
    restoring.flag("--original", original_,
                   "Restore the originals of edits, whose edited versions must be gone");
    source.add_change_to(restoring);
    restoring.action([this] {
        return run_move(source_.to_restore(original_ ? Versions::originals : Versions::current), "restore",
                        "restored", restore, plan_restore);
    });

    Command& removal = command.subcommand("discard", "remove messages for good");
    source.add_state_to(removal, {"unresolved", "archived"});
    confirmation_.add_to(removal);
    source.add_change_to(removal);
    removal.action([this] { return run_discard(); });
}

void Changes::add_retry(Command& command) {
    command
        .describe(
            "Sends each message to the destination in its header, or to the target of that queue's redirect. "
            "One that cannot be delivered stays, with the new reason beside its first, and holds up no "
            "other. A retry is a job: one that was interrupted can be resumed, and any can be undone.")
        .exits(status(Exit::partly_done), "Some stay, or were dead-lettered again on the way.");
    command
        .option(
            "--to", "QUEUE[@QMGR]", [this](const std::string& text) { retry_.to = parse_address(text); },
            "Send them all here instead")
        .completes(Completion::queue);
    command.option(
        "--rate", "N/s", [this](const std::string& text) { retry_.rate = parse_rate("--rate", text); },
        "At most this many messages a second");
    command.option(
        "--max-retries", "N",
        [this](const std::string& text) {
            retry_.max_retries =
                static_cast<std::uint32_t>(parse_number("--max-retries", text, 0, INT32_MAX));
        },
        "Leave the messages that have been retried this often, in any run");
    command.flag("--json", json_, "The job as a line of JSON, or with --dry-run each destination");
    forwarding_.add_to(command);
    source_.add_change_to(command);
    command.action([this] { return run_retry(); });
}

int Changes::run_retry() {
    const FailedMessages& messages = source_.to_retry(retry_.to);
    int result = status(Exit::done);
    if (source_.dry_run()) {
        result = print_retry_plan(messages, retry_, json_);
    } else {
        result = retry_and_report(messages, retry_, forwarding_, json_);
    }
    source_.require_ids();
    return result;
}

int Changes::run_discard() {
    const FailedMessages& messages = source_.to_change();
    if (!source_.dry_run() && !confirmation_.given())
        confirmation_.require(
            fmt::format("Discard {} of {} for good?",
                        counted(messages.count(), fmt::format("{} message", to_string(messages.state()))),
                        messages.queue()));
    return run_move(messages, "discard", "discarded", discard);
}

int Changes::run_move(const FailedMessages& messages, std::string_view verb, std::string_view done, Move move,
                      Plan foresee) {
    int result = status(Exit::done);
    if (source_.dry_run()) {
        messages.require_gets_allowed();
        const MoveTally plan = foresee != nullptr ? foresee(messages) : MoveTally{.moved = messages.count()};
        note(fmt::format("would {} {}", verb, counted(plan.moved, "message")));
        for (const UnmovedMessages& refusal : plan.refusals) {
            note(fmt::format("would leave {}: {}", counted(refusal.count, "message"),
                             refusal.error().summary()));
            result = status(Exit::partly_done);
        }
    } else {
        result = move_dead_letters(messages, done, forwarding_,
                                   [&](const Pace& pace) { return move(messages, pace); });
    }
    source_.require_ids();
    return result;
}

}  // namespace qm::cli

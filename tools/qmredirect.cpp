#include "libqm/base/text.h"
#include "libqm/dead_letters/redirect_changes.h"
#include "tools/common/json.h"
#include "tools/common/manager_option.h"
#include "tools/common/output.h"
#include "tools/common/retrying.h"
#include "tools/common/table.h"

using namespace qm;
using namespace qm::cli;

namespace {

class Redirects {
public:
    explicit Redirects(Command& command);

private:
    void add_source(Command& command);
    void add_change(Command& command, RedirectChange::Kind kind);
    int change(RedirectChange::Kind kind);
    int end();
    int list();

    ManagerOption manager_;
    Forwarding forwarding_;
    std::string source_, target_, queue_;
    bool retry_now_ = false, dry_run_ = false, json_ = false;
};

Redirects::Redirects(Command& command) {
    manager_.add_to(command);
    add_change(command.subcommand("create", "send the retries for one queue to another"),
               RedirectChange::Kind::create);
    add_change(command.subcommand("modify", "change a redirect's target"), RedirectChange::Kind::modify);
    add_source(
        command.subcommand("end", "let retries go to the source again").action([this] { return end(); }));
    command.subcommand("list", "show the redirects")
        .action([this] { return list(); })
        .flag("--json", json_, "Each as a line of JSON: source, target and last_modified");
}

void Redirects::add_source(Command& command) {
    command
        .option("SOURCE", "SOURCE", source_, "The queue that the messages were bound for. It need not exist")
        .required()
        .completes(Completion::queue);
}

void Redirects::add_change(Command& command, RedirectChange::Kind kind) {
    add_source(command);
    command.option("TARGET", "TARGET", target_, "Where their retries go: QUEUE or QUEUE@QMGR")
        .required()
        .completes(Completion::queue);
    command.flag("--retry-now", retry_now_, "Retry the source's unresolved messages at once");
    command.option("--queue", "DLQ", queue_, "Where --retry-now finds them (default: the manager's DEADQ)")
        .completes(Completion::queue);
    command.flag("--dry-run", dry_run_, "Check the rules and count the messages, and change nothing");
    forwarding_.add_to(command);
    command.action([this, kind] { return change(kind); });
}

int Redirects::change(RedirectChange::Kind kind) {
    if (!queue_.empty() && !retry_now_) throw Error{Exit::usage, "--queue needs --retry-now"};
    RedirectChange change{kind, parse_address(source_), parse_address(target_), dry_run_, {}};
    Manager manager = manager_.open();
    std::optional<FailedMessages> waiting;
    if (retry_now_) {
        waiting.emplace(manager, queue_, FailureState::unresolved, bound_for(manager, change.source));
        change.retry_from = queue_.empty() ? waiting->queue() : queue_;
    }

    const std::optional<Error> doubt = change_redirect(manager, change);
    note(fmt::format("retries for {} {} to {}", source_, dry_run_ ? "would go" : "now go", target_));
    if (doubt)
        warn(fmt::format("{}: {}\n  {}",
                         doubt->exit() == Exit::unknown ? "the target is unknown, with a risk of message loss"
                                                        : "retries would not get there now",
                         doubt->summary(), doubt->cure()));
    if (!waiting) return status(Exit::done);
    if (!dry_run_) return retry_and_report(*waiting, {.bound_for = change.source}, forwarding_);
    return print_retry_plan(*waiting, {.assumed_redirect = change.target}, false);
}

int Redirects::end() {
    Manager manager = manager_.open();
    const Redirect ended = end_redirect(manager, parse_address(source_));
    note(fmt::format("retries for {} no longer go to {}", to_string(ended.source), to_string(ended.target)));
    return status(Exit::done);
}

int Redirects::list() {
    Manager manager = manager_.open();
    Table table{{{"SOURCE"}, {"TARGET"}, {"LAST MODIFIED"}}};
    JsonLine json;
    for (const Redirect& redirect : list_redirects(manager)) {
        const std::string source = to_string(redirect.source);
        const std::string target = to_string(redirect.target);
        if (json_) {
            json.text("source", source)
                .text("target", target)
                .time("last_modified", redirect.last_modified)
                .print();
        } else {
            table.add({source, {target, Colour::cyan}, to_string(redirect.last_modified)});
        }
    }
    table.print();
    return status(Exit::done);
}

}  // namespace

int main(int argc, char** argv) {
    Command command{"qmredirect", "send the retries for a retired queue to its successor"};
    command
        .describe(
            "A redirect applies to every retry of a dead letter that was bound for its source: qmdlq retry, "
            "the RETRY action of runmqdlq, and qmreroute --to-original. It never applies to a plain put.\n\n"
            "A source has at most one redirect, and redirects cannot form a chain. Several sources may share "
            "a target.")
        .example("Retire a queue, and resend its failures",
                 "qmredirect create ORDERS.V1 ORDERS.V2 -m QM1 --retry-now")
        .example("Move the target to another manager", "qmredirect modify ORDERS.V1 ORDERS@QM2 -m QM1");
    Redirects redirects{command};
    return command.run(argc, argv);
}

#include "libqm/mqsc/session.h"

#include <fmt/format.h>

#include <utility>

#include "libqm/manager/transaction.h"
#include "libqm/mqsc/dry_run.h"
#include "libqm/mqsc/parser.h"

namespace qm::mqsc {
namespace {

/// A batch ends at this many results and replies, so that others wait little and memory stays small.
constexpr std::size_t batch_weight = 2000;

Amq message_for(Reason reason) {
    switch (reason) {
        case Reason::not_authorized: return amq::not_authorized;
        case Reason::object_in_use: return amq::in_use;
        case Reason::unknown_object_name: return {amq::not_found.id, "IBM MQ object not found."};
        case Reason::q_not_empty: return amq::not_empty;
        case Reason::q_type_error: return amq::different_type;
        case Reason::object_already_exists: return amq::exists;
        case Reason::object_name_error: return amq::name_error;
        case Reason::none: return amq::value_error;
        default: return amq::failed;
    }
}

}  // namespace

Session::Session(Manager* manager, Settings settings) : context_(manager, settings) {
    if (settings.verify_only) return;
    context_.tx();
    context_.commit();
}

std::vector<Result> Session::run(std::deque<Statement>& waiting) {
    auto& results = context_.results_;
    context_.committed_ = 0;
    try {
        run_batch(waiting);
    } catch (const std::exception&) {
        const Error error = current_error();
        const std::size_t line = results.at(context_.committed_).statement.first_line;
        failure_.emplace(error.exit(), fmt::format("stopped at line {}: {}", line, error.summary()),
                         error.cure());
        results.resize(context_.committed_);
    }
    context_.tx_.reset();
    for (const Result& result : results) {
        if (result.statement.kind == Statement::Kind::command) ++totals_.read;
        if (result.status == Result::Status::syntax_error) ++totals_.syntax_errors;
        if (result.status == Result::Status::failed) ++totals_.failed;
    }
    return std::exchange(results, {});
}

void Session::run_batch(std::deque<Statement>& waiting) {
    const bool dry_run = context_.settings().dry_run;
    DryRunScale answers;
    for (std::size_t weight = 0; !waiting.empty() && (dry_run || weight < batch_weight);) {
        Result& result = context_.results_.emplace_back(Result{.statement = std::move(waiting.front())});
        waiting.pop_front();
        if (result.statement.kind == Statement::Kind::command) run_command(result);
        weight += 1 + result.replies.size();
        if (dry_run) answers.add(result);
    }
    if (!dry_run) context_.commit();
}

void Session::run_command(Result& result) {
    if (result.statement.has_ignored_tail)
        result.notes.emplace_back("what follows the ; on this line is ignored");
    Parsed parsed = parse(result.statement);
    if (parsed.error) {
        result.status = Result::Status::syntax_error;
        result.replies.emplace_back(parsed.message);
        result.syntax = std::move(parsed.error);
        return;
    }
    if (!context_.settings().verify_only) perform(parsed, result);
    if (result.status == Result::Status::done) inert_.insert(parsed.inert.begin(), parsed.inert.end());
}

void Session::perform(const Parsed& parsed, Result& result) {
    context_.begin_command(parsed.subject.only_reads());
    // A manager that has ended fails the session, and not just this command.
    context_.tx();
    try {
        parsed.subject.authorise(context_.tx());
        parsed.action(context_);
        parsed.subject.conclude(context_.tx(), result);
        return;
    } catch (const Refusal& refusal) {
        result.replies = {refusal.reply};
        result.cause = refusal.cause;
    } catch (const Error& error) {
        result.replies = {Reply{message_for(error.reason())}};
        result.cause = error;
    }
    result.status = Result::Status::failed;
}

void Session::rest() {
    if (!context_.settings().dry_run) context_.forward_changes();
    context_.may_have_traffic_ = true;
}

std::vector<std::string> Session::warnings() const {
    return ForwardReport{.stalls = context_.stalls_}.warnings();
}

}  // namespace qm::mqsc

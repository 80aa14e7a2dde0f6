#pragma once

#include <functional>
#include <memory>

#include "libqm/manager/manager.h"
#include "libqm/mqsc/result.h"
#include "libqm/mqsc/settings.h"
#include "libqm/transport/report.h"

namespace qm {
class Transaction;
}

namespace qm::mqsc {

/// Thrown to fail a command with one of IBM's messages. Any other Error is given the message for its reason.
class Refusal : public std::runtime_error {
public:
    /// `cause` goes to standard error.
    explicit Refusal(Amq message, std::string_view name = {}, std::optional<Error> why = {})
        : std::runtime_error(std::string{message.id}), reply(message, name), cause(std::move(why)) {}
    Refusal(Amq message, std::string_view name, const std::string& why, std::string cure = {})
        : Refusal(message, name, Error(Exit::refused, why, std::move(cure))) {}

    Reply reply;
    std::optional<Error> cause;
};

/// What a running command works on, and where it answers.
///
/// Many commands share a transaction, and there are no savepoints: a command must make every check that can
/// fail before it changes anything.
class Context {
public:
    Context(Manager* manager, Settings settings);
    ~Context();

    [[nodiscard]] const Settings& settings() const { return settings_; }
    /// The reference lasts until one of the next three is called.
    Transaction& tx();
    /// Commits what has been done, for a call that opens its own transactions. Not in a dry run.
    Manager& manager();
    /// Commits, and lets the channels move all that they can. Call it before showing any status.
    void catch_up();
    /// The same, but only if messages may be on their way: it keeps a long script of DISPLAYs quick.
    void catch_up_with_traffic();
    /// Notes that this command sets messages moving.
    void expect_traffic();
    /// Notes that it starts a channel which has nothing to move, and so need not run before the next command.
    void expect_idle_channel();

    void reply(Amq message, Row row = {});
    /// Answers for a command that changed something.
    void changed(Amq message, std::vector<Change> changes = {});
    void unchanged(Amq message);
    /// For a command that finds things as it would leave them. With IGNSTATE(YES) or --idempotent it answers
    /// `success`, and otherwise it throws `refusal`.
    void already(bool ignore_state, Amq success, const Refusal& refusal);
    /// Something for the operator to know. An empty note is dropped.
    void note(std::string text);

    /// The object, or a Refusal that says that it is missing.
    Object require(ObjectClass object_class, std::string_view name, Amq missing = amq::not_found);
    /// That Refusal, with "did you mean".
    Refusal not_found(ObjectClass object_class, std::string_view name, Amq missing = amq::not_found);

private:
    friend class Session;

    void commit();
    void forward_changes();
    bool is_news(const Stall& stall);
    /// Says whether the next command only reads, and so needs no more than a snapshot.
    void begin_command(bool only_reads);

    Manager* manager_;
    Settings settings_;
    std::shared_ptr<Transaction> tx_;
    bool only_reads_ = true;
    /// The results of the present batch. The last is the running command's.
    std::vector<Result> results_;
    /// How many of them stand for work that is on disk.
    std::size_t committed_ = 0;
    bool needs_forwarding_ = false;
    bool may_have_traffic_ = true;
    bool started_traffic_ = false;
    /// Each search for a near miss reads every name, so only the first few failures get one.
    int hints_left_ = 20;
    std::vector<Stall> stalls_;
};

/// A command that has been understood, ready to run.
using Action = std::function<void(Context&)>;

}  // namespace qm::mqsc

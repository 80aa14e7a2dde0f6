#pragma once

#include <functional>

#include "libqm/messages/put.h"
#include "libqm/messages/unit_of_work.h"
#include "tools/common/command.h"

namespace qm::cli {

/// qmget --exec: gives each message to a command, whose exit status decides what becomes of it.
class Consumer {
public:
    Option& add_exec_to(Command& command);
    /// Adds the options that go with --exec, under a heading of their own.
    void add_to(Command& command);
    [[nodiscard]] bool wanted() const { return !command_.empty(); }

    /// Makes the get take one message at a time, and never spin on one that fails. Any get that
    /// backs out a dead worker's message says so.
    void prepare(GetOptions& options) const;
    /// Opens the queue that --to names, so that a slip is found before any command runs. The result lists the
    /// handle, for as long as it lives.
    [[nodiscard]] std::unique_ptr<Putter> open_destination(Manager& manager);
    /// Runs the command for each claimed message, as `view` shows it, and then settles them all or backs them
    /// all out. Throws Error if the command or the destination is in trouble, and they stay as they were.
    void consume(Manager& manager, Getter& getter, const Chunk& claimed,
                 const std::function<Message(const Message&)>& view);

    /// Whether the command failed for any message.
    [[nodiscard]] bool failed() const { return failed_; }

private:
    /// Why a message is backed out, in short and in full.
    struct Failure {
        MessageId id;
        std::string cause;
        std::string detail;
    };

    [[nodiscard]] bool keeps_output() const { return replies_ || destination_; }
    std::optional<Failure> run(Manager& manager, const Getter& getter, const Message& message,
                               UnitOfWork& outputs) const;
    std::optional<Failure> put_output(const Message& message, std::string_view output,
                                      UnitOfWork& outputs) const;

    std::string command_;
    bool replies_ = false;
    std::optional<Address> destination_;
    std::optional<Backoff> retry_delay_;
    std::optional<Duration> timeout_;
    bool failed_ = false;
};

}  // namespace qm::cli

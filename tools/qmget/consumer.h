#pragma once

#include "libqm/messages/get.h"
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
    /// Runs the command, and returns whether it succeeded. If it failed, all that is claimed is backed out.
    /// Throws Error (try later) if the command is in trouble.
    [[nodiscard]] bool consume(Manager& manager, Getter& getter, const Message& message);

    /// Whether the command failed for any message.
    [[nodiscard]] bool failed() const { return failed_; }

private:
    std::string command_;
    std::optional<Backoff> retry_delay_;
    std::optional<Duration> timeout_;

    bool failed_ = false;
};

}  // namespace qm::cli

#pragma once

#include "libqm/dead_letters/retry.h"
#include "tools/common/forwarding.h"
#include "tools/common/terminal.h"
#include "tools/qmdlq/source.h"

// Each of these adds its subcommands to qmdlq, and must outlive the parse.

namespace qm::cli {

/// summary and list.
class Views {
public:
    Views(Command& command, DeadLetterSource& source);

private:
    int summary();
    int list();

    DeadLetterSource& source_;
    bool json_ = false, ids_ = false, bodies_ = false, count_ = false, brief_ = false;
};

/// retry, archive, restore and discard.
class Changes {
public:
    Changes(Command& command, DeadLetterSource& source);

private:
    using Move = MoveTally (*)(const FailedMessages&, const Pace&);
    /// For the dry run of a move that its target may refuse.
    using Plan = MoveTally (*)(const FailedMessages&);

    void add_retry(Command& command);
    int run_retry();
    int run_discard();
    /// `verb` and `done` are like "archive" and "archived".
    int run_move(const FailedMessages& messages, std::string_view verb, std::string_view done, Move move,
                 Plan foresee = nullptr);

    DeadLetterSource& source_;
    RetryOptions retry_;
    Forwarding forwarding_;
    Confirmation confirmation_;
    bool json_ = false, original_ = false;
};

class Edit {
public:
    Edit(Command& command, DeadLetterSource& source);

private:
    int run();
    /// Throws Error if the filter or the editor fails.
    [[nodiscard]] std::string new_body(const Message& message, const FailedMessages& messages) const;

    DeadLetterSource& source_;
    std::string filter_;
};

class Check {
public:
    Check(Command& command, DeadLetterSource& source);

private:
    int run();

    DeadLetterSource& source_;
    std::string warn_, critical_, max_age_;
};

}  // namespace qm::cli

#pragma once

#include "libqm/queues/message.h"
#include "tools/common/message_json.h"

namespace qm::cli {

/// Prints messages on standard output, in the forms that qmget and qmbrowse share.
class MessagePrinter {
public:
    enum class Form {
        lines,  ///< Each body and a newline.
        nul,    ///< Each body and a NUL.
        raw,    ///< The bodies alone, unescaped even on a terminal.
        json,
    };

    explicit MessagePrinter(Form form) : form_(form) {}

    void print(const Chunk& chunk);
    /// `like_last` says that it has the descriptor of the message before.
    void print(const Message& message, bool like_last = false);

private:
    Form form_;
    MessageJsonWriter json_;
};

/// Prints an id on a line.
void print_id(const MessageId& id);

}  // namespace qm::cli

#include "tools/common/message_printer.h"

#include "libqm/base/text.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"

namespace qm::cli {

void MessagePrinter::print(const Chunk& chunk) {
    if (form_ == Form::json) return json_.print(chunk);
    chunk.for_each([&](const Message& message) { print(message); });
}

void MessagePrinter::print(const Message& message, bool like_last) {
    if (form_ == Form::json) return like_last ? json_.print_like_last(message) : json_.print(message);
    if (form_ == Form::raw) return write(message.body);
    write_content(message.body);
    write({form_ == Form::lines ? "\n" : "\0", 1});
}

void print_id(const MessageId& id) {
    write(to_hex(id));
    write("\n");
}

}  // namespace qm::cli

#include "tools/common/message_printer.h"

#include "libqm/base/text.h"
#include "tools/common/output.h"
#include "tools/common/terminal.h"

namespace qm::cli {

void MessagePrinter::print(const Chunk& chunk) {
    if (form_ == Form::json) return json_.print(chunk);
    const std::string_view ending{form_ == Form::lines ? "\n" : "\0", form_ == Form::raw ? 0U : 1U};
    const auto write_body = form_ != Form::raw && is_terminal(Stream::output) ? write_content : write;
    chunk.for_each([&](const Message& message) {
        write_body(message.body);
        write(ending);
    });
}

void print_ids(const Chunk& chunk) {
    chunk.for_each([](const Message& message) {
        write(to_hex(message.id));
        write("\n");
    });
}

}  // namespace qm::cli

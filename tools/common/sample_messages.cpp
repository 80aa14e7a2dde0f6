#include "tools/common/sample_messages.h"

#include "libqm/base/text.h"
#include "tools/common/line_feed.h"
#include "tools/common/output.h"
#include "tools/common/publishing.h"
#include "tools/common/terminal.h"

namespace qm::cli {

void put_sample_input(Sample& sample, Manager& manager, Putter& putter) {
    PublishWarnings warnings;
    const bool typed = is_terminal(Stream::input);
    if (typed) flush();
    LineFeed feed{manager.home(), putter, sample.take_input(),
                  [&] { warnings.meanwhile(putter.publications()); }};
    try {
        feed.put_bodies(typed ? LineFeed::EmptyLine::end : LineFeed::EmptyLine::skipped);
        putter.finish();
    } catch (const std::exception&) {
        note(fmt::format("stored {}; go on from line {}", counted(putter.stored(), "message"),
                         feed.first_unstored_line()));
        feed.rescue(sample.command_line());
        warnings.finally(putter.publications());
        throw;
    }
    warnings.finally(putter.publications());
}

void print_sample_message(const Message& message) {
    write("message <");
    write_content(message.body);
    write(">\n");
}

}  // namespace qm::cli

#include "tools/dmpmqmsg/piped_dump.h"

#include "libqm/base/names.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"

namespace qm::cli {

void PipedDump::rescue(LineReader& lines, std::vector<std::string> arguments) {
    attempt_rescue([&] {
        std::string piece(64 << 10, '\0');
        Input& input = lines.input();
        for (bool more = !lines.exhausted(); more && !interrupted() && input.ready(std::chrono::seconds{1});)
            more = input.read(piece) > 0;
        const auto path = copy_.save(0, ".dump");
        if (!path) return;
        const bool is_standard_input = name_ == "stdin" || name_ == "-";
        for (std::string& word : arguments)
            if (!is_standard_input && word.ends_with(name_))
                word.replace(word.size() - name_.size(), name_.size(), *path);
        note("saved what was read. To put it:\n  " + command_line_of(arguments) +
             (is_standard_input ? " < " + shell_quoted(path->native()) : ""));
    });
}

}  // namespace qm::cli

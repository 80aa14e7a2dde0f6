#include "tools/qmput/file_feed.h"

#include <algorithm>

#include "storage/model/block.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

/// Takes --file and its values out of a command line.
void drop_files(std::vector<std::string>& arguments, const std::vector<std::string>& paths) {
    auto path = paths.begin();
    bool in_list = false;
    std::erase_if(arguments, [&](const std::string& word) {
        if (word == "--file") return in_list = true;
        in_list = path != paths.end() && (word == "--file=" + *path || (in_list && word == *path));
        if (in_list) ++path;
        return in_list;
    });
}

}  // namespace

void FileFeed::put() {
    putter_.check_destination();
    const std::size_t limit = putter_.size_limit();
    for (std::size_t index = 0; index < paths_.size(); ++index) {
        std::string body;
        std::uint64_t length = 0;
        try {
            Input input{paths_[index]};
            if (input.size() <= limit)
                body = input.is_pipe() ? read_pipe(input, index) : input.read_all(limit);
            length = input.size() > limit ? *input.size() : body.size();
        } catch (const Error&) {
            putter_.flush();
            throw;
        }
        if (length > limit) putter_.refuse_oversized(length);
        putter_.adopt(std::move(body));
    }
}

/// A body that is too long for the queue is still read to its end, if any queue could take it, so that it
/// can be saved whole.
std::string FileFeed::read_pipe(Input& input, std::size_t index) {
    Piped& piped = piped_.emplace(index, Piped{{home_, '\0'}}).first->second;
    const std::size_t limit = putter_.size_limit();
    std::string body;
    std::string piece(256 << 10, '\0');
    for (std::size_t total = 0; !piped.is_whole && total <= longest_body;) {
        const std::string_view bytes{piece.data(), input.read(piece)};
        piped.copy.add(bytes);
        piped.is_whole = bytes.empty();
        // Reserved memory costs nothing until it is used, whereas doubling would hold two copies.
        if (total <= piece.size() && total + bytes.size() > piece.size())
            storage::reserve_for_bodies(body, limit + 1);
        body += bytes.substr(0, limit + 1 - body.size());
        total += bytes.size();
    }
    return body;
}

void FileFeed::rescue(std::vector<std::string> arguments) {
    attempt_rescue([&] {
        drop_files(arguments, paths_);
        bool any_saved = false;
        for (auto& [index, piped] : piped_) {
            const auto path = index < putter_.stored()
                                  ? std::nullopt
                                  : piped.copy.save(0, piped.is_whole ? ".bin" : ".part");
            if (!path) continue;
            if (!piped.is_whole) {
                note("the start of a message whose end was not read is in " + path->native());
                paths_.resize(index);
                break;
            }
            paths_[index] = *path;
            any_saved = true;
        }
        if (!any_saved) return;
        arguments.emplace_back("--file");
        for (std::size_t index = putter_.stored(); index < paths_.size(); ++index)
            arguments.push_back(paths_[index] == "-" ? "-"
                                                     : std::filesystem::absolute(paths_[index]).native());
        note("saved what was read and not stored. To put it:\n  " + command_line_of(arguments));
    });
}

}  // namespace qm::cli

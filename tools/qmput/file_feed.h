#pragma once

#include <map>
#include <string>
#include <vector>

#include "libqm/messages/put.h"
#include "tools/common/input.h"
#include "tools/common/rescue.h"

namespace qm::cli {

/// qmput --file: puts one message for each file.
class FileFeed {
public:
    FileFeed(Home home, Putter& putter, std::vector<std::string> paths)
        : home_(std::move(home)), putter_(putter), paths_(std::move(paths)) {}

    void put();
    /// After a failure: saves the bodies that came from pipes and are not stored, and says how to put them.
    void rescue(std::vector<std::string> arguments);

private:
    struct Piped {
        UnstoredInput copy;
        bool is_whole = false;
    };

    [[nodiscard]] std::string read_pipe(Input& input, std::size_t index);

    Home home_;
    Putter& putter_;
    std::vector<std::string> paths_;
    /// By the file's place among the paths.
    std::map<std::size_t, Piped> piped_;
};

}  // namespace qm::cli

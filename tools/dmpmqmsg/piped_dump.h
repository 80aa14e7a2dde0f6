#pragma once

#include <string>
#include <vector>

#include "tools/common/input.h"
#include "tools/common/rescue.h"

namespace qm::cli {

/// A copy of a dump that is being read from a pipe, to be saved if its queue or file fails.
class PipedDump {
public:
    /// `name` is the input as the command line gives it. Give `tap()` all that is read.
    PipedDump(const Home& home, std::string name) : name_(std::move(name)), copy_(home, '\0') {}

    [[nodiscard]] std::function<void(std::string_view)> tap() {
        return [this](std::string_view bytes) { copy_.add(bytes); };
    }
    /// Reads on until the input ends or pauses, since a dump that stops inside a message cannot be loaded.
    /// Then saves it, and says how to load it with these arguments.
    void rescue(LineReader& lines, std::vector<std::string> arguments);

private:
    std::string name_;
    UnstoredInput copy_;
};

}  // namespace qm::cli

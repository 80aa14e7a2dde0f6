#pragma once

#include <string>

namespace qm::cli {

/// While it lives, standard output is the named pipe, so that a `Handover` can watch what its reader takes.
class PipeAsOutput {
public:
    /// Waits for the pipe to have a reader.
    explicit PipeAsOutput(const std::string& name);
    PipeAsOutput(const PipeAsOutput&) = delete;
    PipeAsOutput& operator=(const PipeAsOutput&) = delete;
    ~PipeAsOutput();

private:
    int former_ = -1;
};

}  // namespace qm::cli

#include "tools/dmpmqmsg/pipe_as_output.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "tools/common/interrupt.h"

namespace qm::cli {

PipeAsOutput::PipeAsOutput(const std::string& name) {
    const int pipe = ::open(name.c_str(), O_WRONLY | O_CLOEXEC);
    throw_if_interrupted();
    if (pipe >= 0) former_ = ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (former_ < 0 || ::dup2(pipe, STDOUT_FILENO) < 0)
        throw std::system_error(errno, std::generic_category(), "cannot open " + name);
    ::close(pipe);
}

PipeAsOutput::~PipeAsOutput() {
    ::dup2(former_, STDOUT_FILENO);
    ::close(former_);
}

}  // namespace qm::cli

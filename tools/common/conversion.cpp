#include "tools/common/conversion.h"

#include <sys/auxv.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "libqm/base/text.h"
#include "tools/common/output.h"

namespace qm::cli {

Message Conversion::readable(const Message& message) {
    return Converter::changes(message.descriptor) ? attempt(&Converter::readable, message) : message;
}

Message Conversion::transcoded(const Message& message) {
    return attempt(&Converter::transcoded, message);
}

Message Conversion::attempt(Message (Converter::*convert)(const Message&), const Message& message) {
    try {
        return (converter_.*convert)(message);
    } catch (const Error& error) {
        if (causes_.insert(error.what()).second)
            warn(fmt::format("message {}, and any like it, is not converted: {}", to_hex(message.id),
                             error.summary()));
        return message;
    }
}

bool can_convert() {
    // The kernel gives the address of the dynamic loader, if there is one.
    return ::getauxval(AT_BASE) != 0;
}

void become_dynamic_twin(char** argv) {
    const auto self = std::filesystem::read_symlink("/proc/self/exe");
    const auto twin = self.parent_path().parent_path() / "libexec" / "qmkit" / self.filename();
    ::execv(twin.c_str(), argv);
    throw Error(
        Exit::io_error,
        fmt::format("cannot run {}, which converts character sets: {}", twin.string(), std::strerror(errno)),
        "Install qmkit whole, with its libexec folder beside bin.");
}

}  // namespace qm::cli

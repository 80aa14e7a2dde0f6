#include "libqm/base/environment.h"

#include <fmt/format.h>

#include <cstdlib>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

namespace qm {

Duration duration_from_environment(const char* variable, Duration usual) {
    const char* text = std::getenv(variable);
    if (text == nullptr || *text == '\0') return usual;
    try {
        return parse_duration(text);
    } catch (const Error& error) {
        throw Error{Exit::usage, fmt::format("{}: {}", variable, error.what()), error.cure()};
    }
}

}  // namespace qm

#include "libqm/base/wildcards.h"

#include <fnmatch.h>

namespace qm {

bool matches_wildcards(const std::string& pattern, const std::string& name) {
    if (pattern.find_first_of("*?\\") == std::string::npos) return pattern == name;
    return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

std::string wildcards_escaped(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view{"*?[\\"}.find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

}  // namespace qm

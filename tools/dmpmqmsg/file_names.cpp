#include "tools/dmpmqmsg/file_names.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

namespace qm::cli {

FileNames::FileNames(std::string pattern)
    : pattern_(std::move(pattern)), started_(fmt::localtime(std::time(nullptr))) {}

std::string FileNames::name(const Numbers& numbers) const {
    std::string text;
    for (std::size_t i = 0; i < pattern_.size(); ++i) {
        if (pattern_[i] == '%' && i + 1 < pattern_.size()) {
            text += expand(pattern_[++i], numbers);
        } else {
            text += pattern_[i];
        }
    }
    return text;
}

std::string FileNames::expand(char letter, const Numbers& numbers) const {
    switch (letter) {
        case 'n': return fmt::to_string(numbers.file);
        case 'i': return fmt::to_string(numbers.read);
        case 'o': return fmt::to_string(numbers.written);
        case 'N': return fmt::format("{:05}", numbers.file);
        case 'I': return fmt::format("{:05}", numbers.read);
        case 'O': return fmt::format("{:05}", numbers.written);
        case 'c': return fmt::format("{:%y%m%d}", started_);
        case 'C': return fmt::format("{:%Y%m%d}", started_);
        case 'd': return fmt::format("{:%d}", started_);
        case 't': return fmt::format("{:%H%M%S}", started_);
        case 'H': return fmt::format("{:%H}", started_);
        case 'M': return fmt::format("{:%M}", started_);
        case 'S': return fmt::format("{:%S}", started_);
        case '%': return "%";
        default: return {'%', letter};
    }
}

}  // namespace qm::cli

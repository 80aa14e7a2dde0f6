#pragma once

#include <cstdint>
#include <ctime>
#include <string>

namespace qm::cli {

/// A file name with dmpmqmsg's placeholders. %n, %i and %o count files, messages read and messages written,
/// and their capitals pad to five digits. %c, %C, %d, %t, %H, %M and %S give the date and time at the start.
class FileNames {
public:
    struct Numbers {
        std::uint64_t file = 1, read = 1, written = 1;
    };

    explicit FileNames(std::string pattern);

    /// Whether it holds a count, and so names a series of files.
    [[nodiscard]] bool numbered() const { return name({1, 1, 1}) != name({2, 2, 2}); }
    [[nodiscard]] std::string name(const Numbers& numbers) const;

private:
    [[nodiscard]] std::string expand(char letter, const Numbers& numbers) const;

    std::string pattern_;
    std::tm started_;
};

}  // namespace qm::cli

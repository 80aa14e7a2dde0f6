#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "storage/sql/database.h"

namespace qm::storage {

/// The pages of a damaged database, as its log last left them. It reads the two files itself, since SQLite
/// gives up on a table at its first bad page, and on a log at its first bad frame.
class Pages {
public:
    using Number = std::uint32_t;

    /// With `past_damage`, the log's frames count up to its last commit, whatever their checksums say.
    /// Otherwise they count as far as SQLite would take them.
    Pages(const Path& database, int format, bool past_damage);

    [[nodiscard]] std::uint64_t page_size() const { return page_size_; }
    /// The highest number that a page has.
    [[nodiscard]] Number count() const { return count_; }
    /// Counted from 1. Empty if there is no such page, or the disk cannot give it.
    [[nodiscard]] std::string read(Number number) const;

private:
    void read_log(bool past_damage);

    std::uint64_t page_size_;
    std::shared_ptr<const File> file_;
    std::optional<File> log_;
    Number count_ = 0;
    /// Where the log has a page's latest version.
    std::map<Number, std::uint64_t> logged_;
};

}  // namespace qm::storage

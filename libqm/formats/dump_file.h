#pragma once

#include <deque>
#include <functional>

#include "storage/files/user_file.h"

namespace qm {

/// The file that a dump is written to. A new one can be read by its owner alone, as the messages could.
class DumpFile {
public:
    /// Unless it appends, it asks `may_overwrite` about a file that holds anything, and throws Error
    /// (refused) if the answer is no.
    DumpFile(const std::filesystem::path& path, bool append, const std::function<bool()>& may_overwrite);
    DumpFile(const DumpFile&) = delete;
    DumpFile& operator=(const DumpFile&) = delete;
    /// Takes back what was not committed, so that a failure leaves no half of a message to be loaded later.
    ~DumpFile();

    void write(std::string_view bytes);
    /// Returns once the files' names, and everything written to them, are synced.
    static void commit(std::deque<DumpFile>& files);

private:
    storage::UserFile file_;
    std::uint64_t committed_size_;
    bool committed_ = true;
    bool name_synced_ = false;
};

}  // namespace qm

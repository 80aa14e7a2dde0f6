#include "libqm/formats/dump_file.h"

#include <fmt/format.h>

#include "libqm/base/error.h"

namespace qm {
namespace {

storage::UserFile open_dump(const storage::Path& path, bool appending,
                            const std::function<bool()>& may_overwrite) {
    using storage::UserFile;
    using enum UserFile::IfPresent;
    if (auto file = UserFile::open(path, appending ? append : give_up, UserFile::Readers::owner))
        return std::move(*file);
    // Devices and empty files, such as mktemp makes, have nothing to lose.
    if (is_regular_file(path) && file_size(path) > 0 && !may_overwrite())
        throw Error(Exit::refused, fmt::format("{} exists", path.string()),
                    "Use -F to overwrite it, or -a a to append to it.");
    return UserFile::open(path, overwrite, UserFile::Readers::owner).value();
}

}  // namespace

DumpFile::DumpFile(const std::filesystem::path& path, bool append, const std::function<bool()>& may_overwrite)
    : file_(open_dump(path, append, may_overwrite)), committed_size_(file_.size()) {
    file_.sync_name();
}

DumpFile::~DumpFile() {
    if (!committed_) file_.cut_back(committed_size_);
}

void DumpFile::write(std::string_view bytes) {
    committed_ = false;
    file_.write(bytes);
}

void DumpFile::commit() {
    file_.sync();
    committed_size_ = file_.size();
    committed_ = true;
}

}  // namespace qm

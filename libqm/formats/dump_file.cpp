#include "libqm/formats/dump_file.h"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "libqm/base/error.h"
#include "libqm/formats/sync_together.h"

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

bool ends_inside_line(const storage::Path& path, std::uint64_t size) {
    std::ifstream file{path};
    return file.seekg(static_cast<std::streamoff>(size) - 1) && file.get() != '\n';
}

}  // namespace

DumpFile::DumpFile(const std::filesystem::path& path, bool append, const std::function<bool()>& may_overwrite)
    : file_(open_dump(path, append, may_overwrite)), committed_size_(file_.size()) {
    if (committed_size_ > 0 && ends_inside_line(path, committed_size_)) write("\n");
}

DumpFile::~DumpFile() {
    if (!committed_) file_.cut_back(committed_size_);
}

void DumpFile::write(std::string_view bytes) {
    committed_ = false;
    file_.write(bytes);
}

void DumpFile::commit(std::deque<DumpFile>& files) {
    sync_together(files.size(), [&](std::size_t index) { files[index].file_.sync(); });
    std::set<storage::Path> folders;
    for (const DumpFile& dump : files)
        if (auto folder = dump.name_synced_ ? std::nullopt : dump.file_.folder())
            folders.insert(std::move(*folder));
    for (const storage::Path& folder : folders) storage::sync_folder(folder);
    for (DumpFile& dump : files) {
        dump.committed_size_ = dump.file_.size();
        dump.committed_ = dump.name_synced_ = true;
    }
}

}  // namespace qm

#include "libqm/formats/message_folder.h"

#include <fmt/format.h>

#include "libqm/base/text.h"
#include "storage/files/user_file.h"
#include "storage/system.h"

namespace qm {
namespace {

using storage::UserFile;

/// Files under dot-names, which are removed unless they have been given their real ones.
struct UnnamedFiles {
    std::vector<std::pair<UserFile, MessageId>> files;
    std::size_t named = 0;

    ~UnnamedFiles() {
        std::error_code ignored;
        for (std::size_t i = named; i < files.size(); ++i)
            std::filesystem::remove(files[i].first.path(), ignored);
    }
};

UserFile create_unnamed(const storage::Path& folder) {
    for (;;) {
        std::array<std::uint8_t, 8> token{};
        storage::system().randomize(token);
        if (auto file = UserFile::open(folder / fmt::format(".qmget-{:02x}", fmt::join(token, "")),
                                       UserFile::IfPresent::give_up, UserFile::Readers::by_umask))
            return std::move(*file);
    }
}

}  // namespace

MessageFolder::MessageFolder(std::filesystem::path path) : path_(std::move(path)) {
    storage::make_folder(path_, storage::Permissions::owner_only);
}

std::vector<std::filesystem::path> MessageFolder::save(const Chunk& chunk) {
    UnnamedFiles unnamed;
    chunk.for_each([&](const Message& message) {
        unnamed.files.emplace_back(create_unnamed(path_), message.id).first.write(message.body);
    });
    sync_together(unnamed.files.size(), [&](std::size_t index) { unnamed.files[index].first.sync(); });

    std::vector<std::filesystem::path> other_names;
    for (const auto& [file, id] : unnamed.files) {
        if (id != last_id_) suffix_ = 0;
        last_id_ = id;
        const auto name = [&] {
            return path_ / (to_hex(last_id_) + (suffix_ > 0 ? fmt::format(".{}", suffix_) : ""));
        };
        while (!file.rename_to_new(name())) ++suffix_;
        ++unnamed.named;
        if (suffix_ > 0) other_names.push_back(name());
    }
    storage::sync_folder(path_);
    return other_names;
}

}  // namespace qm

#pragma once

#include "storage/files/file.h"

namespace qm::storage {

/// A file that is written for the user, outside any manager. Unlike those of `File`, it takes nothing from
/// its folder, and it may be a symbolic link, a device or a pipe. Each call throws Failure.
class UserFile {
public:
    enum class IfPresent { give_up, overwrite, append };
    enum class Readers { owner, by_umask };

    /// Nothing only for `give_up`.
    static std::optional<UserFile> open(const Path& path, IfPresent if_present, Readers readers);

    [[nodiscard]] const Path& path() const { return file_.path(); }
    void write(std::string_view bytes) const;
    [[nodiscard]] std::uint64_t size() const { return file_.size(); }
    /// Takes back what was written beyond `size`, as far as the file allows. It never throws.
    void cut_back(std::uint64_t size) const;
    /// Syncs the content, if the file is of a kind that keeps any.
    void sync() const;
    /// Syncs the folder that holds it, so that a new file's name lasts too.
    void sync_name() const;
    /// That folder. Nothing for a device or a pipe.
    [[nodiscard]] std::optional<Path> folder() const;
    /// Renames it, or returns false if `target` exists.
    [[nodiscard]] bool rename_to_new(const Path& target) const;

private:
    explicit UserFile(File file) : file_(std::move(file)) {}
    [[nodiscard]] bool is_regular() const;

    File file_;
};

}  // namespace qm::storage

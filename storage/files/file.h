#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "storage/model/time.h"

// Every file operation outside SQLite. Each throws Failure, naming the path.
//
// What is created takes its permissions, owner and group from the folder that holds it, whatever the umask
// and whoever runs the command, so root cannot leave a file that the manager's owner cannot use.

namespace qm::storage {

using Path = std::filesystem::path;

/// An open file, closed on exec and on destruction.
class File {
public:
    enum class Access { read, read_write };

    File() = default;
    File(int descriptor, Path path) : descriptor_(descriptor), path_(std::move(path)) {}
    File(File&& other) noexcept
        : descriptor_(std::exchange(other.descriptor_, -1)), path_(std::move(other.path_)) {}
    File& operator=(File&& other) noexcept;
    ~File();

    /// Nothing if there is no such file. Never follows a final symbolic link or waits on a pipe.
    static std::optional<File> open(const Path& path, Access access);
    /// Opens for reading and writing, creating the file if it is missing.
    static File open_or_create(const Path& path);

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] std::uint64_t size() const;
    /// Returns fewer bytes than fit only at the end of the file.
    [[nodiscard]] std::size_t read_at(std::uint64_t offset, std::span<char> buffer) const;
    void write_at(std::uint64_t offset, std::string_view bytes) const;
    /// Sets disk space aside for the file's bytes from `start` to `end`.
    void reserve(std::uint64_t end, std::uint64_t start = 0) const;
    void sync() const;
    /// As `sync`, but for the file's times.
    void sync_data() const;

private:
    int descriptor_ = -1;
    Path path_;
};

/// A file that appears whole or not at all. It is written under a dot-name in `workshop`, which must be on
/// the same file system as its final place, and removed if it is never published.
class Draft {
public:
    explicit Draft(const Path& workshop);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    void write(std::string_view bytes);
    /// Syncs the file, renames it to `target`, replacing any file there, and syncs the target's folder.
    void publish(const Path& target);
    /// The same with no sync, for a file that a power cut may lose or damage.
    void publish_unsynced(const Path& target);

private:
    File file_;
    std::uint64_t size_ = 0;
    bool published_ = false;
};

/// A private folder that appears whole or not at all. It is removed, with its content, if it is never
/// published.
class DraftFolder {
public:
    explicit DraftFolder(const Path& workshop);
    DraftFolder(const DraftFolder&) = delete;
    DraftFolder& operator=(const DraftFolder&) = delete;
    ~DraftFolder();

    [[nodiscard]] const Path& path() const { return path_; }
    /// Renames the folder to `target` durably. Returns false if that is a folder that holds something.
    [[nodiscard]] bool publish(const Path& target) const;

private:
    Path path_;
};

struct FileStatus {
    std::uint64_t size = 0;
    Time modified;
    bool regular = false;
};

/// Nothing if there is no such file.
std::optional<FileStatus> file_status(const Path& path);
std::optional<std::string> read_file(const Path& path);
/// Replaces the file's content durably, through a `Draft`.
void write_file(const Path& path, std::string_view content);
/// Makes a new file with the same bytes. It is not synced.
void copy_content(const File& source, const Path& target);
/// Returns whether it was there.
bool remove_file(const Path& path);
void remove_tree(const Path& path);
/// Renames, and syncs the target's folder. Returns false if the source is gone, or the target is a folder
/// that holds something.
bool move_durably(const Path& source, const Path& target);

enum class Permissions { owner_only, as_parent };
/// Creates the folder and any missing parents, durably.
void make_folder(const Path& path, Permissions permissions);
/// The names in a folder, without dot-names, in no order. A missing folder is empty.
std::vector<std::string> list_folder(const Path& path);
/// Removes the drafts in `workshop` that have not been written for a day: their writers died.
void remove_drafts(const Path& workshop);
void sync_folder(const Path& path);

}  // namespace qm::storage

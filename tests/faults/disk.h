#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

namespace qm::faults {

using Random = std::mt19937_64;

/// What a power cut does to the changes that have not been synced.
enum class Cut {
    drops_all,
    /// Each write and each folder entry is kept or not.
    keeps_some,
    /// So is each sector of a write.
    tears,
};

/// A tree of files as a disk holds it: what has been synced, and the changes since. It promises only what
/// POSIX does. Syncing a file does not sync its name, and unsynced changes reach the disk in any order. A
/// copy is cheap.
class Disk {
public:
    /// A file or a folder.
    using Node = std::size_t;
    static constexpr Node root = 0;

    Node add(bool folder);
    void write(Node file, std::uint64_t offset, std::string_view bytes);
    void resize(Node file, std::uint64_t size);
    void link(Node folder, std::string name, Node node);
    void unlink(Node folder, std::string name);
    /// Within one folder it is a single change. Between two, each folder has its own.
    void rename(Node from, std::string old_name, Node to, std::string new_name, Node node);

    void sync(Node node);
    /// As on Linux, a file's unsynced writes can still be read, but no later sync stores them.
    void fail_sync(Node node);

    void lose_power(Cut cut, Random& random);
    /// Makes real files of the tree as programs see it, and returns the nodes by inode number.
    [[nodiscard]] std::map<std::uint64_t, Node> write_out(const std::filesystem::path& folder) const;

private:
    struct Change {
        enum class Kind { write, resize, entry };

        Kind kind = Kind::write;
        std::uint64_t offset = 0;
        std::string bytes;
        /// Either may be empty.
        std::string old_name, new_name;
        Node node = 0;
    };
    struct Content {
        /// Zeros follow, up to `size`.
        std::string bytes;
        std::uint64_t size = 0;
        std::map<std::string, Node> entries;

        void write(std::uint64_t offset, std::string_view more);
        void apply(const Change& change);
    };
    struct State {
        bool folder = false;
        std::shared_ptr<Content> synced = std::make_shared<Content>();
        std::vector<std::shared_ptr<const Change>> unsynced;

        /// `synced`, once no other copy of the disk shares it.
        Content& own();
    };

    void note(Node node, Change change);
    void write_out(Node node, const std::filesystem::path& path, std::map<std::uint64_t, Node>& inodes) const;

    std::vector<State> nodes_{State{.folder = true}};
};

}  // namespace qm::faults

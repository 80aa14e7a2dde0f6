#include "tests/faults/disk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "storage/files/file.h"

namespace qm::faults {
namespace {

constexpr std::uint64_t sector = 512;

}  // namespace

void Disk::Content::write(std::uint64_t offset, std::string_view more) {
    if (bytes.size() < offset) bytes.resize(offset);
    bytes.replace(offset, more.size(), more);
    size = std::max<std::uint64_t>(size, bytes.size());
}

void Disk::Content::apply(const Change& change) {
    switch (change.kind) {
        case Change::Kind::write: return write(change.offset, change.bytes);
        case Change::Kind::resize:
            size = change.offset;
            return bytes.resize(std::min<std::uint64_t>(size, bytes.size()));
        case Change::Kind::entry:
            entries.erase(change.old_name);
            if (!change.new_name.empty()) entries[change.new_name] = change.node;
    }
}

Disk::Content& Disk::State::own() {
    if (synced.use_count() > 1) synced = std::make_shared<Content>(*synced);
    return *synced;
}

Disk::Node Disk::add(bool folder) {
    nodes_.push_back({.folder = folder});
    return nodes_.size() - 1;
}

void Disk::note(Node node, Change change) {
    nodes_[node].unsynced.push_back(std::make_shared<const Change>(std::move(change)));
}

void Disk::write(Node file, std::uint64_t offset, std::string_view bytes) {
    note(file, {.offset = offset, .bytes = std::string{bytes}});
}

void Disk::resize(Node file, std::uint64_t size) {
    note(file, {.kind = Change::Kind::resize, .offset = size});
}

void Disk::link(Node folder, std::string name, Node node) {
    note(folder, {.kind = Change::Kind::entry, .new_name = std::move(name), .node = node});
}

void Disk::unlink(Node folder, std::string name) {
    note(folder, {.kind = Change::Kind::entry, .old_name = std::move(name)});
}

void Disk::rename(Node from, std::string old_name, Node to, std::string new_name, Node node) {
    if (from != to) unlink(from, std::exchange(old_name, {}));
    note(to, {Change::Kind::entry, 0, {}, std::move(old_name), std::move(new_name), node});
}

void Disk::sync(Node node) {
    for (const auto& change : std::exchange(nodes_[node].unsynced, {})) nodes_[node].own().apply(*change);
}

void Disk::fail_sync(Node node) {
    std::erase_if(nodes_[node].unsynced,
                  [](const auto& change) { return change->kind == Change::Kind::write; });
}

void Disk::lose_power(Cut cut, Random& random) {
    const auto kept = [&] { return cut != Cut::drops_all && random() % 2 == 0; };
    for (State& node : nodes_) {
        for (const auto& change : std::exchange(node.unsynced, {})) {
            if (cut != Cut::tears || change->kind != Change::Kind::write) {
                if (kept()) node.own().apply(*change);
                continue;
            }
            for (std::uint64_t done = 0, length = 0; done < change->bytes.size(); done += length) {
                length = sector - (change->offset + done) % sector;
                if (kept())
                    node.own().write(change->offset + done,
                                     std::string_view{change->bytes}.substr(done, length));
            }
        }
    }
}

std::map<std::uint64_t, Disk::Node> Disk::write_out(const std::filesystem::path& folder) const {
    std::map<std::uint64_t, Node> inodes;
    write_out(root, folder, inodes);
    return inodes;
}

void Disk::write_out(Node node, const std::filesystem::path& path,
                     std::map<std::uint64_t, Node>& inodes) const {
    State state = nodes_[node];
    for (const auto& change : state.unsynced) state.own().apply(*change);
    bool made = false;
    if (state.folder) {
        made = ::mkdir(path.c_str(), 0700) == 0;
        for (const auto& [name, child] : state.synced->entries) write_out(child, path / name, inodes);
    } else {
        const storage::File file{::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), path};
        file.write_at(0, state.synced->bytes);
        made = ::ftruncate(file.descriptor(), static_cast<off_t>(state.synced->size)) == 0;
    }
    struct stat status {};
    if (!made || ::stat(path.c_str(), &status) != 0)
        throw std::system_error{errno, std::generic_category(), path};
    inodes[status.st_ino] = node;
}

}  // namespace qm::faults

#include "libqm/relay/inbox.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/clock.h"
#include "storage/files/file.h"

namespace qm {
namespace {

constexpr std::size_t max_unfinished_files = 1024;
constexpr std::uint64_t max_unfinished_bytes = 1 << 30;
constexpr std::chrono::hours longest_unfinished{24};
constexpr std::size_t max_inbox_files = 50'000;
constexpr std::uint64_t max_inbox_bytes = std::uint64_t{2} << 30;

/// Beside each unfinished file is one with a byte for each piece, set once that piece is written.
constexpr std::string_view marks_suffix = ".marks";

storage::Path marks_of(const storage::Path& unfinished) {
    return unfinished.native() + std::string{marks_suffix};
}

/// Makes room for one more file of `wanted` bytes.
void trim_unfinished(const storage::Path& folder, std::uint64_t wanted) {
    std::vector<std::pair<storage::FileStatus, storage::Path>> files;
    for (const std::string& name : storage::list_folder(folder)) {
        const storage::Path path = folder / name;
        if (!name.ends_with(marks_suffix)) {
            files.emplace_back(storage::file_status(path).value_or(storage::FileStatus{}), path);
        } else if (!storage::file_status(folder / path.stem())) {
            storage::remove_file(path);
        }
    }
    std::ranges::sort(files, std::greater{}, [](const auto& file) { return file.first.modified; });
    const Time abandoned = current_time() - longest_unfinished;
    std::size_t count = 1;
    for (const auto& [status, path] : files) {
        wanted += status.size;
        if (++count <= max_unfinished_files && wanted <= max_unfinished_bytes && status.modified > abandoned)
            continue;
        storage::remove_file(path);
        storage::remove_file(marks_of(path));
    }
}

}  // namespace

bool receive_piece(const Home& home, std::string_view manager, const Piece& piece) {
    const storage::Path folder = home.inbox(manager) / ".pieces";
    const storage::Path target = home.inbox(manager) / (piece.file_label() + ".qmp");
    storage::make_folder(folder, storage::Permissions::as_parent);
    const storage::Path path = folder / fmt::format("{}-{:016x}-{}-{}", piece.file_label(), piece.edition,
                                                    piece.file_size, piece.piece_size);
    const bool divided = piece.count() > 1;
    const bool fresh = divided && !storage::file_status(path);
    if (fresh) trim_unfinished(folder, piece.file_size);

    // Only a whole file is synced. One whose pieces a power cut has spoiled fails its seal, and is sent
    // again.
    const storage::File file = storage::File::open_or_create(path);
    // The last byte gives the file its whole size at once, by which it counts towards the limit.
    if (fresh) file.write_at(piece.file_size - 1, " ");
    file.write_at(piece.offset(), piece.bytes);
    if (divided) {
        const storage::File marks = storage::File::open_or_create(marks_of(path));
        marks.write_at(piece.index, "x");
        std::string seen(piece.count(), '\0');
        if (marks.read_at(0, seen) < seen.size() || seen.find('\0') != std::string::npos) return false;
    }
    file.sync();
    storage::move_durably(path, target);
    if (divided) storage::remove_file(marks_of(path));
    return true;
}

bool inbox_is_full(const Home& home, std::string_view manager) {
    const storage::Path inbox = home.inbox(manager);
    const std::vector<std::string> names = storage::list_folder(inbox);
    if (names.size() >= max_inbox_files) return true;
    std::uint64_t bytes = 0;
    for (const std::string& name : names)
        bytes += storage::file_status(inbox / name).value_or(storage::FileStatus{}).size;
    return bytes >= max_inbox_bytes;
}

}  // namespace qm

#include "libqm/relay/outbox.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "libqm/base/names.h"
#include "libqm/relay/heartbeat.h"
#include "libqm/transport/packet.h"
#include "storage/codec.h"

namespace qm {
namespace {

constexpr std::size_t max_load_pieces = 512;
/// Files up to this size go first, so that no acknowledgement waits behind a bulk transfer.
constexpr std::uint64_t small_file_bytes = 4 << 10;

/// The number is the format's version.
constexpr const char* outbox_progress_name = "progress-1";

struct PartlySent {
    std::string path;
    /// Without its bytes.
    Piece last;

    static void fields(auto& field) {
        field(1, &PartlySent::path);
        field(2, &PartlySent::last);
    }
};

struct SavedProgress {
    std::vector<PartlySent> files;

    static void fields(auto& field) { field(1, &SavedProgress::files); }
};

/// A packet's first bytes hold a random nonce.
std::uint64_t edition_of(const storage::File& file) {
    std::array<char, 256> start{};
    return XXH3_64bits(start.data(), file.read_at(0, start));
}

}  // namespace

Outbox::Outbox(Home home)
    : home_(std::move(home)),
      saved_progress_(storage::read_file(relay_folder(home_) / outbox_progress_name).value_or("")) {
    try {
        const auto saved = storage::decode<SavedProgress>(saved_progress_);
        for (const PartlySent& file : saved.files) {
            Piece& last = progress_[file.path] = file.last;
            last.bytes = {};
        }
    } catch (const storage::Failure&) {
        progress_.clear();  // Each file is then sent from its start.
    }
}

void Outbox::save_progress() {
    SavedProgress saved;
    for (const auto& [path, last] : progress_) saved.files.push_back({path.native(), last});
    std::string bytes = storage::encode(saved);
    if (bytes == saved_progress_) return;
    try {
        storage::write_file(relay_folder(home_) / outbox_progress_name, bytes);
        saved_progress_ = std::move(bytes);
    } catch (const storage::Failure& failure) {
        // On a full disk the relay must go on, as what it sends makes room.
        if (failure.kind() != storage::Failure::Kind::disk_full) throw;
    }
}

std::vector<Outbox::Waiting> Outbox::look() {
    std::vector<Waiting> files;
    for (const std::string& folder : storage::list_folder(home_.spool_folder())) {
        const std::string addressee = from_file_name(folder);
        if (!is_valid_name(addressee) || storage::file_status(home_.manager_folder(addressee))) continue;
        const storage::Path inbox = home_.inbox(addressee);
        if (const auto status = storage::file_status(inbox); !status || status->regular) continue;
        watcher_.watch_folder(inbox);
        for (const std::string& name : storage::list_folder(inbox))
            if (const auto status = storage::file_status(inbox / name);
                status && status->regular && status->size <= largest_packet)
                files.push_back({addressee, inbox / name, *status});
    }
    std::ranges::sort(files, {}, [](const Waiting& file) {
        return std::pair{file.status.size > small_file_bytes, file.status.modified};
    });
    return files;
}

Piece Outbox::first_unsent(const storage::File& file, std::uint64_t piece_size) const {
    const std::string name = file.path().filename();
    XXH128_canonical_t hash;
    XXH128_canonicalFromHash(&hash, XXH3_128bits(name.data(), name.size()));
    Piece piece{std::bit_cast<decltype(Piece::file)>(hash), edition_of(file), file.size(), piece_size};
    if (const auto known = progress_.find(file.path()); known != progress_.end()) {
        const Piece& last = known->second;
        if (last.edition == piece.edition && last.file_size == piece.file_size &&
            last.piece_size == piece_size && last.index < piece.count() - 1)
            piece.index = last.index + 1;
    }
    return piece;
}

void Outbox::send(std::uint64_t piece_size, const Post& post, const Holds& holds) {
    std::erase_if(progress_, [](const auto& entry) { return !storage::file_status(entry.first); });
    Load load;
    std::string bytes;
    for (const Waiting& waiting : look()) {
        const auto file = storage::File::open(waiting.path, storage::File::Access::read);
        if (!file) continue;
        Piece piece = first_unsent(*file, piece_size);
        // The pieces of two editions do not fit together. If each replaced the last, a receiver that needs
        // longer than SHORTTMR for the file would never have all of one.
        if (piece.index == 0 && piece.file_size > largest_piece_size &&
            holds(waiting.addressee, piece.label(piece.count() - 1))) {
            storage::remove_file(waiting.path);
            continue;
        }
        for (; piece.index < piece.count(); ++piece.index) {
            load.origins.emplace_back(waiting.path, piece);
            bytes.resize(piece.length());
            Piece filled = piece;
            filled.bytes = {bytes.data(), file->read_at(piece.offset(), bytes)};
            load.pieces.push_back({waiting.addressee, piece.label(piece.index), encode_piece(filled)});
            load.bytes += bytes.size();
            const bool full =
                load.bytes + piece_size > pace_.bytes() || load.pieces.size() >= max_load_pieces;
            if (full && !dispatch(std::exchange(load, {}), post)) return;
        }
    }
    if (!load.pieces.empty()) dispatch(load, post);
}

bool Outbox::dispatch(const Load& load, const Post& post) {
    // If the post throws, the next connection starts slowly.
    Pace pace = std::exchange(pace_, {});
    const auto start = std::chrono::steady_clock::now();
    const std::size_t stored = post(load.pieces);
    if (stored == load.pieces.size()) pace.record(load.bytes, std::chrono::steady_clock::now() - start);
    pace_ = pace;
    for (const auto& [path, piece] : std::span{load.origins}.first(stored)) {
        if (piece.index + 1 < piece.count()) {
            progress_[path] = piece;
            continue;
        }
        // If the file has been replaced meanwhile, it was by the same packet, sealed afresh.
        progress_.erase(path);
        storage::remove_file(path);
        ++files_sent_;
    }
    save_progress();
    return stored == load.pieces.size();
}

}  // namespace qm

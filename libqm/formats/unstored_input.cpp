#include "libqm/formats/unstored_input.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "libqm/base/clock.h"
#include "storage/failure.h"
#include "storage/files/user_file.h"

namespace qm {
namespace {

using storage::Path;
using storage::UserFile;

constexpr std::size_t rescue_block_bytes = 256 << 10;
constexpr std::size_t rescue_memory_bytes = 16 << 20;

/// Calls `use` with the home's folder, and if that fails, as on a full disk, with the system's.
auto in_rescue_folder(const Home& home, const auto& use) {
    try {
        const Path folder = std::filesystem::absolute(home.path() / "unsent");
        storage::make_folder(folder, storage::Permissions::as_parent);
        return use(folder);
    } catch (const storage::Failure&) {
        const char* chosen = std::getenv("TMPDIR");
        return use(std::filesystem::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp"));
    }
}

UserFile create_rescue_file(const Path& folder, std::string_view suffix) {
    const std::string stem =
        fmt::format("{}-{:%Y%m%d-%H%M%S}-{}", program_invocation_short_name,
                    fmt::gmtime(std::chrono::system_clock::to_time_t(current_time())), ::getpid());
    for (int number = 0;; ++number) {
        const std::string name =
            fmt::format("{}{}{}", stem, number > 0 ? fmt::format("-{}", number) : "", suffix);
        if (auto file = UserFile::open(folder / name, UserFile::IfPresent::give_up, UserFile::Readers::owner))
            return std::move(*file);
    }
}

}  // namespace

bool UnstoredInput::has_room_for(std::size_t bytes) const {
    return block_bytes_ + bytes <= rescue_memory_bytes;
}

void UnstoredInput::add(std::string_view record, std::string_view ending) {
    const std::size_t length = record.size() + ending.size();
    if (!has_room_for(length) && may_overflow_ && overflow(record, ending)) return;
    if (blocks_.empty() || blocks_.back().bytes.size() + length > rescue_block_bytes)
        blocks_.emplace_back(Block{added_, {}}).bytes.reserve(std::max(rescue_block_bytes, length));
    blocks_.back().bytes.append(record).append(ending);
    block_bytes_ += length;
    ++added_;
}

bool UnstoredInput::overflow(std::string_view record, std::string_view ending) try {
    if (!overflow_)
        overflow_ = in_rescue_folder(home_, [](const Path& folder) {
            const Path path = create_rescue_file(folder, ".tmp").path();
            auto file = storage::File::open(path, storage::File::Access::read_write);
            storage::remove_file(path);
            return std::move(file).value();
        });
    std::uint64_t end = overflow_bytes_;
    const auto append = [&](std::string_view bytes) {
        overflow_->write_at(end, bytes);
        end += bytes.size();
    };
    for (const Block& block : blocks_) append(block.bytes);
    append(record);
    append(ending);
    overflow_bytes_ = end;
    overflow_end_ = ++added_;
    blocks_.clear();
    block_bytes_ = 0;
    return true;
} catch (const storage::Failure&) {
    may_overflow_ = false;
    return false;
}

void UnstoredInput::forget(std::uint64_t count) {
    if (overflow_ && overflow_end_ <= count) {
        overflow_.reset();
        overflow_bytes_ = 0;
    }
    while (!blocks_.empty() && (blocks_.size() > 1 ? blocks_[1].first : added_) <= count) {
        block_bytes_ -= blocks_.front().bytes.size();
        blocks_.pop_front();
    }
}

std::optional<Path> UnstoredInput::save(std::uint64_t count, std::string_view suffix) {
    forget(count);
    if (overflow_bytes_ == 0 && blocks_.empty()) return std::nullopt;
    return in_rescue_folder(home_, [&](const Path& folder) { return save_in(folder, count, suffix); });
}

Path UnstoredInput::save_in(const Path& folder, std::uint64_t count, std::string_view suffix) const {
    const UserFile file = create_rescue_file(folder, suffix);
    try {
        std::string piece;
        for (std::uint64_t offset = 0; offset < overflow_bytes_; offset += piece.size()) {
            piece.resize(std::min<std::uint64_t>(rescue_block_bytes, overflow_bytes_ - offset));
            file.write({piece.data(), overflow_->read_at(offset, piece)});
        }
        for (const Block& block : blocks_) {
            std::string_view bytes = block.bytes;
            for (std::uint64_t record = block.first; record < count; ++record)
                bytes.remove_prefix(bytes.find(terminator_) + 1);
            file.write(bytes);
        }
        file.sync();
        file.sync_name();
    } catch (const storage::Failure&) {
        storage::remove_file(file.path());
        throw;
    }
    return file.path();
}

}  // namespace qm

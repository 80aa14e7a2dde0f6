#include "storage/upkeep/pages.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "storage/commit/log_format.h"
#include "storage/commit/swap.h"
#include "storage/files/database_file.h"

namespace qm::storage {
namespace {

constexpr std::size_t frame_checksum = 16;

/// SQLite's checksum, which runs through a log from its header on. Logs are written in this machine's byte
/// order.
class RunningChecksum {
public:
    void add(std::string_view bytes) {
        for (std::array<std::uint32_t, 2> words{}; !bytes.empty(); bytes.remove_prefix(sizeof words)) {
            std::memcpy(words.data(), bytes.data(), sizeof words);
            first_ += words[0] + second_;
            second_ += words[1] + first_;
        }
    }
    [[nodiscard]] bool is_at(std::string_view bytes, std::size_t offset) const {
        return big_endian_word(bytes, offset) == first_ && big_endian_word(bytes, offset + 4) == second_;
    }

    /// Goes on from the checksum that is stored there.
    void take_from(std::string_view bytes, std::size_t offset) {
        first_ = big_endian_word(bytes, offset);
        second_ = big_endian_word(bytes, offset + 4);
    }
    [[nodiscard]] RunningChecksum after(const Frame& frame) const {
        return after(frame, frame.bytes.substr(0, 8));
    }

    /// The page number, up to `highest`, with which the frame would pass. A frame whose number is damaged
    /// must not replace a sound page. The checksum is linear in each word, so two sums give that of every
    /// number.
    [[nodiscard]] std::optional<std::uint32_t> fitting_number(const Frame& frame,
                                                              std::uint64_t highest) const {
        const auto with_word = [&](std::uint32_t word) {
            std::string start{frame.bytes.substr(0, 8)};
            std::memcpy(start.data(), &word, sizeof word);
            return after(frame, start);
        };
        const RunningChecksum base = with_word(0), next = with_word(1);
        for (std::uint32_t number = 1; number <= highest; ++number) {
            RunningChecksum sum = base;
            sum.first_ += htobe32(number) * (next.first_ - base.first_);
            sum.second_ += htobe32(number) * (next.second_ - base.second_);
            if (sum.is_at(frame.bytes, frame_checksum)) return number;
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] RunningChecksum after(const Frame& frame, std::string_view start) const {
        RunningChecksum sum = *this;
        sum.add(start);
        sum.add(frame.page());
        return sum;
    }

    std::uint32_t first_ = 0, second_ = 0;
};

}  // namespace

Pages::Pages(const Path& database, int format, bool past_damage)
    : page_size_(format == 1 ? page_bytes_of_format_1 : page_bytes),
      file_(open_beside_sqlite(database)),
      log_(File::open(log_path(database), File::Access::read)) {
    if (file_) count_ = static_cast<Number>((file_->size() + page_size_ - 1) / page_size_);
    if (log_ && format > 1) read_log(past_damage);
}

void Pages::read_log(bool past_damage) {
    std::string header(log_header_bytes, '\0');
    std::ignore = log_->read_at(0, header);
    RunningChecksum checksum;
    checksum.add(header.substr(0, 24));
    const bool header_is_sound = checksum.is_at(header, 24);
    std::string salt = header.substr(16, 8);
    bool sound = header_is_sound;
    // Each frame may add a page, so a damaged number cannot make the database any larger than this.
    const std::uint64_t most_pages = count_ + log_->size() / Frame::size;
    std::vector<std::pair<Number, std::uint64_t>> uncommitted;
    for_each_frame(*log_, [&](const Frame& frame) {
        if (!sound && !past_damage) return;
        if (!header_is_sound && frame.offset == log_header_bytes) salt = frame.salt();
        const bool passes = checksum.after(frame).is_at(frame.bytes, frame_checksum);
        sound = sound && frame.salt() == salt && passes;
        if (!sound && !past_damage) return;
        const auto mended =
            passes || frame.salt() != salt ? std::nullopt : checksum.fitting_number(frame, most_pages);
        checksum.take_from(frame.bytes, frame_checksum);
        uncommitted.emplace_back(mended.value_or(frame.page_number()), frame.offset + Frame::header_bytes);
        if (frame.pages_after_commit() == 0 || frame.salt() != salt) return;
        for (const auto& [number, offset] : std::exchange(uncommitted, {})) {
            logged_[number] = offset;
            if (number <= most_pages) count_ = std::max(count_, number);
        }
    });
}

std::string Pages::read(Number number) const {
    // All that is on the page is given up, and a failing disk may yet read it at another try.
    constexpr int tries = 3;
    std::string page(page_size_, '\0');
    for (int count = 0; count < tries; ++count) {
        try {
            if (const auto logged = logged_.find(number); logged != logged_.end())
                return log_->read_at(logged->second, page) > 0 ? page : "";
            if (number == 0 || !file_) return {};
            return file_->read_at((number - 1) * page_size_, page) > 0 ? page : "";
        } catch (const Failure&) {
            continue;
        }
    }
    return {};
}

}  // namespace qm::storage

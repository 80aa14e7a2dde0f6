#include "tools/common/line_feed.h"

#include <fmt/format.h>

#include "libqm/base/error.h"

namespace qm::cli {

LineFeed::LineFeed(Putter& putter, LineReader lines, std::function<void()> after_pause)
    : putter_(putter), lines_(std::move(lines)) {
    lines_.on_pause([this, after_pause = std::move(after_pause)] {
        putter_.flush();
        after_pause();
    });
}

void LineFeed::put_bodies(EmptyLine empty_line) {
    lines_.limit(putter_.size_limit(), [this](std::size_t length) { putter_.refuse_oversized(length); });
    putter_.overlap([&] {
        while (const auto line = lines_.next()) {
            if (line->empty() && empty_line == EmptyLine::end) return;
            if (line->empty() && empty_line == EmptyLine::skipped) {
                skip_line();
            } else {
                putter_.add(*line);
                ++added_;
            }
        }
    });
}

void LineFeed::put_json(MessageJsonReader& reader) {
    lines_.limit(MessageJsonReader::longest_line(putter_.size_limit()),
                 [this](std::size_t length) { putter_.refuse_oversized(length); });
    const auto parse = [&] {
        try {
            return reader.read(lines_.writable_line());
        } catch (const Error& error) {
            putter_.flush();
            throw Error(Exit::refused, fmt::format("{}: {}", lines_.place(), error.what()), error.cure());
        }
    };
    putter_.overlap([&] {
        while (const auto line = lines_.next()) {
            if (line->find_first_not_of(" \t") == std::string_view::npos) {
                skip_line();
                continue;
            }
            const Message message = parse();
            putter_.describe(message.descriptor, message.id);
            putter_.add(message.body);
            ++added_;
        }
    });
}

void LineFeed::skip_line() {
    // An atomic put stores nothing until its end, and needs only the first entry.
    constexpr std::size_t max_entries = 1 << 18;
    if (skipped_.size() == max_entries) putter_.flush();
    while (skipped_.size() > 1 && skipped_[1].messages <= putter_.stored()) skipped_.pop_front();
    if (skipped_.back().messages != added_) {
        if (skipped_.size() > max_entries) return;
        skipped_.push_back({added_, skipped_.back().lines});
    }
    ++skipped_.back().lines;
}

std::uint64_t LineFeed::first_unstored_line() const {
    const std::uint64_t stored = putter_.stored();
    std::uint64_t lines = 0;
    for (const Skipped& entry : skipped_)
        if (entry.messages <= stored) lines = entry.lines;
    return stored + lines + 1;
}

}  // namespace qm::cli

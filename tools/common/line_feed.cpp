#include "tools/common/line_feed.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "tools/common/output.h"

namespace qm::cli {

std::size_t LineFeed::commit_weight() {
    return PutOptions{}.commit_weight / (Input{}.is_pipe() ? 2 : 1);
}

LineFeed::LineFeed(const Home& home, Putter& putter, LineReader lines, std::function<void()> after_pause)
    : home_(home), putter_(putter), lines_(std::move(lines)) {
    if (lines_.input().is_pipe()) unstored_.emplace(home, lines_.terminator());
    lines_.on_pause([this, after_pause = std::move(after_pause)] {
        putter_.flush();
        after_pause();
    });
}

void LineFeed::put_bodies(EmptyLine empty_line) {
    putter_.check_destination();
    lines_.limit(putter_.size_limit(), [this](std::size_t length) { putter_.refuse_oversized(length); });
    putter_.overlap([&] {
        while (const auto line = lines_.next()) {
            if (line->empty() && empty_line == EmptyLine::end) return;
            if (line->empty() && empty_line == EmptyLine::skipped) {
                next_starts_on(lines_.number() + 1);
            } else {
                keep(lines_.raw_line());
                putter_.add(*line);
                ++added_;
            }
        }
    });
}

void LineFeed::put_json(MessageJsonReader& reader, const std::function<void(const Descriptor&)>& on_read) {
    putter_.check_destination();
    lines_.limit(MessageJsonReader::longest_line(putter_.size_limit()),
                 [this](std::size_t length) { putter_.refuse_oversized(length); });
    JsonRecords& objects = objects_.emplace(lines_);
    const auto parse = [&](std::span<char> object) {
        try {
            return reader.read(object);
        } catch (const Error& error) {
            putter_.flush();
            throw Error(
                Exit::refused,
                fmt::format("line {} of {}: {}", objects.first_line(), lines_.input().name(), error.what()),
                error.cure());
        }
    };
    putter_.overlap([&] {
        while (const auto object = objects.next()) {
            objects_share_lines_ |= objects.in_array() && objects.line_holds_more();
            keep({object->data(), object->size()}, "\n");
            next_starts_on(objects.first_line());
            const Message message = parse(*object);
            on_read(message.descriptor);
            putter_.describe(message.descriptor, message.id);
            putter_.add(message.body);
            ++added_;
            next_starts_on(objects.following_line());
        }
    });
    if (!objects.in_array()) return;
    putter_.flush();
    throw Error{Exit::refused, fmt::format("{} ends inside an array", lines_.input().name()),
                "Check that its writer finished."};
}

void LineFeed::keep(std::string_view record, std::string_view ending) {
    if (!unstored_) return;
    // It is kept even if the commit that makes room for it fails.
    std::exception_ptr failure;
    if (const std::size_t length = record.size() + ending.size(); !unstored_->has_room_for(length)) {
        unstored_->forget(putter_.stored());
        try {
            if (!unstored_->has_room_for(length)) putter_.flush();
        } catch (const std::exception&) {
            failure = std::current_exception();
            unstored_->keep_in_memory();
        }
        unstored_->forget(putter_.stored());
    }
    unstored_->add(record, ending);
    if (failure) std::rethrow_exception(failure);
}

void LineFeed::next_starts_on(std::uint64_t line) {
    // An atomic put stores nothing until its end, and needs only the first entry.
    constexpr std::size_t max_entries = 1 << 18;
    if (Start& last = starts_.back(); last.message == added_) last.line = line;
    if (starts_.back().line + (added_ - starts_.back().message) == line) return;
    if (starts_.size() == max_entries) putter_.flush();
    while (starts_.size() > 1 && starts_[1].message <= putter_.stored()) starts_.pop_front();
    if (starts_.size() <= max_entries) starts_.push_back({added_, line});
}

std::uint64_t LineFeed::first_unstored_line() const {
    const std::uint64_t stored = putter_.stored();
    std::uint64_t line = 1;
    for (const Start& start : starts_)
        if (start.message <= stored) line = start.line + (stored - start.message);
    return line;
}

void LineFeed::rescue(std::string_view command_line, bool needs_whole) {
    if (!unstored_) return;
    attempt_rescue([&] {
        lines_.stop();
        unstored_->forget(putter_.stored());
        unstored_->keep_in_memory();
        std::string unfinished;
        if (objects_) {
            while (const auto object = objects_->next())
                unstored_->add({object->data(), object->size()}, "\n");
            unfinished = objects_->unfinished();
        } else {
            while (lines_.next()) unstored_->add(lines_.raw_line());
        }
        const auto path = unstored_->save(putter_.stored(), objects_ ? ".json" : ".txt");
        if (path && needs_whole && !lines_.exhausted()) {
            note(
                fmt::format("saved what was read in {}, and read no further. A group or a dedupe key needs "
                            "the whole input: add the rest to that file before you put it",
                            shell_quoted(path->native())));
        } else if (path) {
            note(fmt::format("saved what was read and not stored{}. To put it:\n  {} < {}",
                             lines_.exhausted() ? "" : ", and read no further", command_line,
                             shell_quoted(path->native())));
        }

        if (unfinished.empty() && lines_.unfinished().empty()) return;
        UnstoredInput start{home_, lines_.terminator()};
        start.add(unfinished, lines_.unfinished());
        note(fmt::format("the start of a message whose end was not read is in {}",
                         start.save(0, ".part").value().native()));
    });
}

}  // namespace qm::cli

#include "tools/common/handover.h"

#include <algorithm>
#include <cerrno>

#include "libqm/base/text.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

using namespace std::chrono_literals;

/// How long the reader of a pipe should take over a piece. Each piece costs a commit.
constexpr auto piece_time = 100ms;
constexpr std::uint64_t piece_growth = 4;
/// A reader that takes so many in `piece_time` is worth claiming ahead for.
constexpr std::size_t bulk_piece = 1000;

/// Prints the chunk's messages for as long as `go_on` says after each. Returns how many.
std::size_t print_while(const Chunk& chunk, const Handover::Print& print, auto go_on) {
    std::size_t count = 0;
    bool going = true;
    const Descriptor* last = nullptr;
    chunk.for_each([&](const Message& message) {
        if (!going) return;
        print(message, last == &message.descriptor || (last != nullptr && *last == message.descriptor));
        last = &message.descriptor;
        ++count;
        going = go_on();
    });
    return count;
}

void say_what_stays(const Getter& getter) {
    const std::uint64_t left = getter.depth();
    note(fmt::format("removed {}; {} {} on {}", counted(getter.removed(), "message"), left,
                     left == 1 ? "stays" : "stay", getter.queue()));
}

/// While it lives, what is printed goes through the pipe's own `send`.
class PipePiece {
public:
    explicit PipePiece(OutputPipe& pipe) : pipe_(pipe) {
        pipe.begin_piece();
        divert_output([&pipe](std::string_view bytes) { pipe.send(bytes); });
    }
    PipePiece(const PipePiece&) = delete;
    PipePiece& operator=(const PipePiece&) = delete;
    ~PipePiece() {
        divert_output({});
        pipe_.end_piece();
    }

private:
    OutputPipe& pipe_;
};

}  // namespace

GetOptions Handover::prepare(GetOptions options) {
    at_once_ = options.at_once;
    follows_ = options.wait == GetOptions::forever;
    options.from_head = true;
    options.reads_ahead = output_is_file();
    options.cancelled = [this] {
        reader_has_gone_ = pipe_ && pipe_->reader_has_gone();
        return interrupted() || reader_has_gone_;
    };
    if (pipe_) options.at_once = 1;
    // No write to a pipe blocks, and its waits end by themselves.
    catch_interrupts(pipe_ ? 0s : 5s);
    return options;
}

void Handover::drain(Getter& getter, const Print& print, const Accept& accept) {
    flush();
    std::optional<Error> failure;
    getter.drain([&](const Chunk& chunk) {
        Delivered delivered;
        if (accept && !accept(chunk)) return delivered;
        try {
            if (pipe_) {
                delivered = to_pipe(chunk, print);
            } else {
                write_durably([&] { print_while(chunk, print, [] { return true; }); });
                delivered = {chunk.size(), at_once_, output_is_file()};
            }
        } catch (const Error& error) {
            failure = error;
        }
        count_ += delivered.count;
        return delivered;
    });
    if (!failure && reader_has_gone_ && !interrupted() && (follows_ || !getter.claim().empty()))
        failure = output_error(EPIPE);
    if (!failure) return;
    say_what_stays(getter);
    // Ctrl-C ends the reader too.
    if (!interrupted()) throw Error{*failure};
}

Delivered Handover::to_pipe(const Chunk& chunk, const Print& print) {
    using Clock = std::chrono::steady_clock;
    const PipePiece piece{*pipe_};
    const auto start = Clock::now();
    const auto send_whole = [&] {
        flush();
        pipe_->mark_whole();
        return output_written() + pipe_->portion();
    };
    // The piece is cut short if its reader has slowed down.
    const std::size_t count =
        print_while(chunk, print, [&, send_at = output_written() + pipe_->portion()]() mutable {
            if (output_written() < send_at) return true;
            send_at = send_whole();
            return !interrupted() && Clock::now() - start < 3 * piece_time;
        });
    send_whole();
    pipe_->confirm();

    const auto elapsed = std::max<Clock::duration>(Clock::now() - start, 1us);
    const auto in_time = static_cast<std::uint64_t>(count * std::chrono::nanoseconds{piece_time} / elapsed);
    return {.count = count,
            .at_once = std::min(std::clamp<std::uint64_t>(in_time, 1, count * piece_growth), at_once_),
            .reads_ahead = count >= bulk_piece && elapsed < piece_time};
}

}  // namespace qm::cli

#include "tools/common/progress.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "libqm/base/text.h"
#include "tools/common/terminal.h"

namespace qm::cli {

Progress::Progress(std::string label, std::uint64_t total) : label_(std::move(label)), total_(total) {}

void Progress::update(std::uint64_t done) {
    constexpr std::uint64_t width = 24;
    const auto now = Clock::now();
    if (now < next_draw_ || !is_terminal(Stream::error)) return;
    next_draw_ = now + std::chrono::milliseconds{100};

    std::string amount = fmt::to_string(done);
    if (total_ > 0) {
        const std::string bar(std::min(done, total_) * width / total_, '#');
        amount = fmt::format("[{:-<{}}] {}/{}", bar, width, done, total_);
    }
    const auto rate =
        done * 1000 / static_cast<std::uint64_t>((now - started_) / std::chrono::milliseconds{1});
    std::fputs(fmt::format("\r{} {}  {}/s\x1b[K", printable(label_), amount, rate).c_str(), stderr);
    visible_ = true;
}

void Progress::clear() {
    if (std::exchange(visible_, false)) std::fputs("\r\x1b[K", stderr);
}

}  // namespace qm::cli

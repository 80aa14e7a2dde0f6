// The live view.

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <optional>

#include "libqm/base/text.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/screen.h"
#include "tools/common/terminal.h"
#include "tools/qmstat/views.h"

namespace qm::cli {
namespace {

/// While it lives, the keys of a terminal are read as they are pressed, and not echoed.
class Keyboard {
public:
    Keyboard() {
        termios mode{};
        if (!is_terminal(Stream::output) || ::tcgetpgrp(STDIN_FILENO) != ::getpgrp() ||
            ::tcgetattr(STDIN_FILENO, &mode) != 0)
            return;
        usual_ = mode;
        mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
        mode.c_cc[VMIN] = 1;
        ::tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    }
    Keyboard(const Keyboard&) = delete;
    Keyboard& operator=(const Keyboard&) = delete;
    ~Keyboard() {
        if (usual_) ::tcsetattr(STDIN_FILENO, TCSANOW, &*usual_);
    }

    [[nodiscard]] bool present() const { return usual_.has_value(); }

    /// Returns false as soon as q is pressed, or a signal is caught.
    [[nodiscard]] bool pause(Duration time) const {
        using namespace std::chrono;
        pollfd keys{present() ? STDIN_FILENO : -1, POLLIN, 0};
        for (const auto end = steady_clock::now() + time; !interrupted() && steady_clock::now() < end;) {
            const auto left = std::min(ceil<milliseconds>(end - steady_clock::now()), milliseconds{1000});
            if (::poll(&keys, 1, static_cast<int>(std::max<std::int64_t>(left.count(), 0))) <= 0) continue;
            char key = 0;
            if (::read(STDIN_FILENO, &key, 1) != 1) keys.fd = -1;
            if (key == 'q' || key == 'Q') return false;
        }
        return !interrupted();
    }

private:
    std::optional<termios> usual_;
};

/// Draws over the last view on a terminal, and otherwise follows it.
void print_frame(Overviews views, Overviews earlier, const std::string& heading) {
    const std::optional<ScreenSize> screen = screen_size();
    if (!screen || screen->rows < 4) {
        println("{}\n", heading);
        print_tables(views, earlier);
        return write("\n");
    }
    write("\x1b[H\x1b[J");
    println("{}", cut_to_width(heading, screen->columns));
    print_screen(views, earlier, {screen->rows - 2, screen->columns});
}

void watch_until_stopped(const std::function<std::vector<Overview>()>& look, Duration interval,
                         std::optional<std::int64_t> count) {
    const Keyboard keyboard;
    std::vector<Overview> earlier;
    for (std::int64_t looks = 1;; ++looks) {
        std::vector<Overview> views = look();
        print_frame(views, earlier,
                    views.empty() ? "There is no manager yet."
                                  : fmt::format("{}, every {}{}", to_string(views.front().taken),
                                                to_string(interval), keyboard.present() ? "; q quits" : ""));
        flush();
        earlier = std::move(views);
        if (looks == count || !keyboard.pause(interval)) return;
    }
}

}  // namespace

void watch(const std::function<std::vector<Overview>()>& look, Duration interval,
           std::optional<std::int64_t> count) {
    catch_interrupts();
    watch_until_stopped(look, interval, count);
    end_if_interrupted();
}

}  // namespace qm::cli

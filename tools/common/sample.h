#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "libqm/base/error.h"
#include "libqm/manager/manager.h"
#include "storage/model/time.h"
#include "tools/common/command.h"
#include "tools/common/input.h"

namespace qm::cli {

/// MQOO_FAIL_IF_QUIESCING and MQPMO_FAIL_IF_QUIESCING.
inline constexpr std::int64_t fail_if_quiescing = 8192;

/// What the commands named after IBM's sample programs share: their first two arguments, their opening and
/// closing lines, and the way that they report a failed call.
class Sample {
public:
    /// The MQI call that a failure is reported under.
    enum class Call { open, put, get };

    struct Wording {
        /// "AMQSPUT0", as in "Sample AMQSPUT0 start".
        const char* title;
        /// Printed after a failed open.
        const char* unable = "unable to open queue for input";
        const char* connect_call = "MQCONNX";
        /// Whether the manager's name follows the opening line.
        bool echoes_manager = false;
        const char* first_argument = "QUEUE";
        const char* missing = "queue name";
        const char* open_call = "MQOPEN";
    };

    /// Adds the object and the manager as positional arguments, and documents the exit statuses.
    Sample(Command& command, Wording wording);

    [[nodiscard]] const std::string& object() const { return object_; }
    /// The shell line that runs it again, and asks for no password.
    [[nodiscard]] std::string command_line() const;
    /// Standard input, after any password.
    [[nodiscard]] LineReader take_input();
    /// Prints a line that IBM's sample prints once it has connected. A manager that was ended shows only at
    /// the open, so until then the line is held back.
    void echo(std::string_view line);
    /// Echoes "LABEL are N" for an argument of MQI options, warns if it has bits outside `understood`, and
    /// returns N. An argument that was not given is `usual`.
    std::int64_t mqi_options(std::string_view label, const std::string& argument, std::int64_t usual,
                             std::int64_t understood);
    /// Says that the open has succeeded, and which call comes next.
    void now_calling(Call call);

    /// Hands the rest of the run to the program's twin, which can convert character sets and repeats no line.
    [[noreturn]] void continue_in_twin() const;

    /// Runs the command: it connects, and runs `work` between the opening and closing lines. Returns the exit
    /// status.
    int run(int argc, char** argv, const std::function<void(Manager&)>& work);

private:
    int connect_and_run(const std::function<void(Manager&)>& work);
    void skip_password();

    Command& command_;
    Wording wording_;
    char** argv_ = nullptr;
    std::string object_, manager_, held_back_;
    Call call_ = Call::open;
    bool continued_;
    std::optional<LineReader> input_;
};

/// How long to wait for a further message: QM_GET_WAIT, else `usual`.
Duration sample_wait(Duration usual);

/// The reason that IBM's samples would print for an error.
std::int32_t sample_reason(const Error& error);
/// The reason modulo 256, as IBM's samples exit after a failed connect; never 0.
int sample_status(const Error& error);

}  // namespace qm::cli

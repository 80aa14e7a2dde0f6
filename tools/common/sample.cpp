#include "tools/common/sample.h"

#include <termios.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <utility>

#include "libqm/base/environment.h"
#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "tools/common/conversion.h"
#include "tools/common/interrupt.h"
#include "tools/common/output.h"
#include "tools/common/rescue.h"
#include "tools/common/terminal.h"

namespace qm::cli {
namespace {

constexpr const char* continuation_variable = "QMKIT_SAMPLE_CONTINUED";

}  // namespace

Sample::Sample(Command& command, Wording wording)
    : command_(command), wording_(wording), continued_(std::getenv(continuation_variable) != nullptr) {
    command.option(wording.first_argument, wording.first_argument, object_, wording.missing)
        .completes(std::string_view{wording.first_argument} == "QUEUE" ? Completion::queue
                                                                       : Completion::topic);
    command.option("QMGR", "QMGR", manager_, "The queue manager. Default: QM_NAME, else the default manager")
        .completes(Completion::manager)
        .may_be_empty();
    command.exits(0, "Done")
        .exits(10, "The manager is unknown (2058). Any other failure likewise gives its reason modulo 256")
        .exits(99, "An argument is missing or wrong")
        .usage_status(99);
}

std::string Sample::command_line() const {
    return (input_ ? "MQSAMP_USER_ID= " : "") + command_line_of(arguments_of(argv_));
}

LineReader Sample::take_input() {
    return input_ ? std::move(*input_) : LineReader{Input{}};
}

void Sample::echo(std::string_view line) {
    held_back_.append(printable(line)).push_back('\n');
    if (call_ != Call::open) write(std::exchange(held_back_, {}));
}

void Sample::now_calling(Call call) {
    call_ = call;
    if (!continued_) write(held_back_);
    held_back_.clear();
}

void Sample::continue_in_twin() const {
    flush();
    ::setenv(continuation_variable, "1", 1);
    become_dynamic_twin(argv_);
}

int Sample::run(int argc, char** argv, const std::function<void(Manager&)>& work) {
    argv_ = argv;
    return command_.action([&] { return connect_and_run(work); }).run(argc, argv);
}

int Sample::connect_and_run(const std::function<void(Manager&)>& work) {
    if (!continued_) println("Sample {} start", wording_.title);
    if (object_.empty()) {
        println("Required parameter missing - {}", wording_.missing);
        return 99;
    }
    if (wording_.echoes_manager) println("{}", printable(manager_));
    if (!continued_) skip_password();

    int result = 0;
    bool found_manager = false;
    try {
        Manager manager{Home::from_environment(), manager_};
        found_manager = true;
        work(manager);
    } catch (const std::exception&) {
        const std::array calls{wording_.open_call, "MQPUT", "MQGET"};
        const Error error = current_error();
        const bool connected =
            found_manager && (call_ != Call::open || error.reason() != Reason::q_mgr_not_available);
        if (connected) write(held_back_);
        println("{} ended with reason code {}",
                connected ? calls[static_cast<std::size_t>(call_)] : wording_.connect_call,
                sample_reason(error));
        if (connected && call_ == Call::open) println("{}", wording_.unable);
        report(error);
        result = sample_status(error);
        if (!connected) return result;
    }
    println("Sample {} end", wording_.title);
    flush();
    end_if_interrupted();
    return result;
}

// A script that sets MQSAMP_USER_ID sends a password first, which must not become a message.
void Sample::skip_password() {
    const char* user = std::getenv("MQSAMP_USER_ID");
    if (user == nullptr || *user == '\0') return;
    write("Enter password: ");
    flush();
    if (!is_terminal(Stream::input)) {
        input_.emplace(Input{}).next();
        return;
    }
    termios usual{};
    ::tcgetattr(STDIN_FILENO, &usual);
    termios quiet = usual;
    quiet.c_lflag = (quiet.c_lflag & ~tcflag_t{ECHO}) | ECHONL;
    ::tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    input_.emplace(Input{}).next();
    ::tcsetattr(STDIN_FILENO, TCSANOW, &usual);
}

std::int64_t Sample::mqi_options(std::string_view label, const std::string& argument, std::int64_t usual,
                                 std::int64_t understood) {
    if (argument.empty()) return usual;
    const std::int64_t options = parse_number(label, argument, 0, INT32_MAX);
    echo(fmt::format("{} are {}", label, options));
    if ((options & ~understood) != 0)
        warn(fmt::format("the MQI options {} have no effect", options & ~understood));
    return options;
}

Duration sample_wait(Duration usual) {
    return duration_from_environment("QM_GET_WAIT", usual);
}

std::int32_t sample_reason(const Error& error) {
    if (error.reason() != Reason::none) return static_cast<std::int32_t>(error.reason());
    return static_cast<std::int32_t>(error.exit() == Exit::usage ? Reason::options_error
                                                                 : Reason::unexpected_error);
}

int sample_status(const Error& error) {
    const int low_byte = sample_reason(error) % 256;
    return low_byte != 0 ? low_byte : 1;
}

}  // namespace qm::cli

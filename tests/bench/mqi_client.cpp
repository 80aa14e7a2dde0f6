// An application that puts or gets one message with each call, on queue Q of manager A.
// Usage: mqi_bench_client put|get MESSAGES UNIT persistent|non-persistent PROCESSES
// UNIT is the number of messages in a unit of work, or 0 for none. The processes share the messages.

#include <cmqc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string>

#include "tests/bench/client.h"

namespace {

void call(auto verb, auto... arguments) {
    MQLONG completion = 0;
    MQLONG reason = 0;
    verb(arguments..., &completion, &reason);
    if (completion != MQCC_OK) bench::give_up(("reason " + std::to_string(reason)).c_str());
}

void move_messages(bool puts, int count, int unit, bool persistent) {
    char manager[] = "A";
    MQHCONN connection = 0;
    call(MQCONN, manager, &connection);
    MQOD object{MQOD_DEFAULT};
    object.ObjectName[0] = 'Q';
    MQHOBJ queue = 0;
    call(MQOPEN, connection, &object, puts ? MQOO_OUTPUT : MQOO_INPUT_SHARED, &queue);

    std::string body(100, 'x');
    const auto size = static_cast<MQLONG>(body.size());
    for (int done = 1; done <= count; ++done) {
        MQMD descriptor{MQMD_DEFAULT};
        if (puts) {
            descriptor.Persistence = persistent ? MQPER_PERSISTENT : MQPER_NOT_PERSISTENT;
            MQPMO options{MQPMO_DEFAULT};
            options.Options = unit > 0 ? MQPMO_SYNCPOINT : MQPMO_NO_SYNCPOINT;
            call(MQPUT, connection, queue, &descriptor, &options, size, body.data());
        } else {
            MQGMO options{MQGMO_DEFAULT};
            options.Options = unit > 0 ? MQGMO_SYNCPOINT : MQGMO_NO_SYNCPOINT;
            MQLONG length = 0;
            call(MQGET, connection, queue, &descriptor, &options, size, body.data(), &length);
            if (length != size || body.find_first_not_of('x') != std::string::npos)
                bench::give_up("a wrong body");
        }
        if (unit > 0 && done % unit == 0) call(MQCMIT, connection);
    }
    call(MQDISC, &connection);
}

}  // namespace

int main(int count, char** words) {
    if (count != 6) bench::give_up("see the usage in mqi_client.cpp");
    const int processes = std::stoi(words[5]);
    for (int started = 0; started < processes; ++started) {
        const pid_t child = ::fork();
        if (child < 0) bench::give_up("cannot fork");
        if (child > 0) continue;
        move_messages(std::string_view{words[1]} == "put", std::stoi(words[2]) / processes,
                      std::stoi(words[3]), std::string_view{words[4]} == "persistent");
        bench::leave();
    }
    bool failed = false;
    for (int status = 0; ::wait(&status) > 0;) failed = failed || status != 0;
    return failed ? 1 : 0;
}

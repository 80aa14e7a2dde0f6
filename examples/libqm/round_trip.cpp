// Puts a message on a queue, and then gets and prints every message there.
// Usage: round_trip QUEUE QMGR TEXT

#include <cstdio>

#include "libqm/base/error.h"
#include "libqm/channels/forward.h"
#include "libqm/messages/get.h"
#include "libqm/messages/put.h"

namespace {

void put_one(qm::Manager& manager, const char* queue, const char* text) {
    qm::Putter putter(manager, {.queue = queue}, {.application = "round_trip"});
    putter.add(text);
    putter.finish();
    // No daemon runs the channels, so a program that may have put to a remote queue does.
    qm::forward(manager);
}

void get_all(qm::Manager& manager, const char* queue) {
    qm::Getter getter(manager, queue, {});
    while (true) {
        const auto& chunk = getter.claim();
        if (chunk.empty()) return;
        chunk.for_each([](const qm::Message& message) {
            std::fwrite(message.body.data(), 1, message.body.size(), stdout);
            std::putchar('\n');
        });
        // Until they are settled, the messages stay on the queue.
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw qm::Error(qm::Exit::io_error, "cannot write the messages");
        getter.settle();
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc != 4)
            throw qm::Error(qm::Exit::usage, "wrong arguments", "Usage: round_trip QUEUE QMGR TEXT");
        qm::Manager manager(qm::Home::from_environment(), argv[2]);
        put_one(manager, argv[1], argv[3]);
        get_all(manager, argv[1]);
        return 0;
    } catch (const std::exception&) {
        const auto error = qm::current_error();
        std::fprintf(stderr, "%s\n%s\n", error.summary().c_str(), error.cure().c_str());
        return static_cast<int>(error.exit());
    }
}

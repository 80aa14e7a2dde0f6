// Defines the queues IN and OUT, and moves each message from one to the other in capitals, in a unit of work.
// An empty message is backed out, and so goes to FAILED. Then it shows what is on OUT.
// Usage: shout QMGR TEXT...

#include <algorithm>
#include <cctype>
#include <iostream>

#include "libqm/messages/browse.h"
#include "libqm/messages/put.h"
#include "libqm/messages/unit_of_work.h"
#include "libqm/mqsc/run.h"

namespace {

void shout_all(qm::Manager& manager) {
    qm::UnitOfWork unit{manager, "shout"};
    while (const auto message = unit.get("IN")) {
        std::string loud{message->body};
        std::ranges::transform(loud, loud.begin(), [](unsigned char letter) { return std::toupper(letter); });
        if (loud.empty()) {
            unit.back_out("there is nothing to shout");
            continue;
        }
        unit.put({"OUT"}, loud, {.correl_id = message->id});
        for (const std::string& warning : unit.commit()) std::cerr << warning << '\n';
    }
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) throw qm::Error{qm::Exit::usage, "wrong arguments", "Usage: shout QMGR TEXT..."};
    qm::Manager manager{qm::Home::from_environment(), argv[1]};
    const qm::MqscReport defined = qm::run_mqsc(manager,
                                                "DEFINE QLOCAL(IN) BOTHRESH(1) BOQNAME(FAILED) REPLACE\n"
                                                "DEFINE QLOCAL(OUT) REPLACE\n"
                                                "DEFINE QLOCAL(FAILED) REPLACE");
    if (defined.failed > 0)
        throw qm::Error{qm::Exit::refused, "the queues cannot be defined", defined.output};

    qm::Putter putter{manager, {"IN"}, {}};
    for (int index = 2; index < argc; ++index) putter.add(argv[index]);
    putter.finish();
    shout_all(manager);

    qm::Browser browser{manager, "OUT", {}, qm::Bodies::wanted};
    for (qm::Chunk chunk; !(chunk = browser.next()).empty();)
        chunk.for_each([](const qm::Message& message) { std::cout << message.body << '\n'; });
    return 0;
} catch (const std::exception&) {
    const qm::Error error = qm::current_error();
    std::cerr << error.summary() << '\n' << error.cure() << '\n';
    return static_cast<int>(error.exit());
}

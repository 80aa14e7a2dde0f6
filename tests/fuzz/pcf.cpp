// The target for what programs put on the command queue.

#include "libqm/mqsc/session.h"
#include "libqm/pcf/translation.h"
#include "tests/fuzz/targets.h"

namespace qm::fuzz {

// The command has a dry run, so that each input finds the same manager and starts no program.
void pcf_command(std::string_view input) {
    try {
        pcf::Message request;
        pcf::decode(input, request);
        pcf::Message again;
        pcf::decode(pcf::encode(request), again);
        require(pcf::encode(again) == pcf::encode(request), "a message comes back");

        const pcf::Command* command = pcf::find_command(request.command);
        if (command == nullptr) return;
        const pcf::Translation translation{manager(), *command, request};
        std::deque waiting{translation.statement()};
        const mqsc::Tokens tokens = mqsc::tokenize(waiting.front().text);
        require(!tokens.mistake && tokens.parameters.at(0).keyword == command->verb, "values stay values");

        mqsc::Session session{&manager(), {.dry_run = true}};
        const std::vector<mqsc::Result> results = session.run(waiting);
        if (session.failure()) require(false, "the session goes on: " + session.failure()->summary());
        if (results.at(0).status != mqsc::Result::Status::done) throw translation.rejection(results[0]);
    } catch (const pcf::Rejection& rejection) {
        require(find_reason(rejection.reason()) != nullptr, "a refusal has one of IBM's reasons");
    }
}

}  // namespace qm::fuzz

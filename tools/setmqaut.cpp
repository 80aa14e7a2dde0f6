#include "tools/common/authority_command.h"
#include "tools/common/output.h"

using namespace qm;
using namespace qm::cli;

namespace {

GrantChange change_named(const std::vector<std::string>& words, std::string_view object_type) {
    if (words.empty())
        throw AuthorityFailure{AuthorityExit::no_authority, Error{Exit::usage, "no authority is given",
                                                                  "Add words such as +put or -get."}};
    try {
        return {words, object_type};
    } catch (const Error& error) {
        throw AuthorityFailure{AuthorityExit::bad_authority, error};
    }
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<std::string> words;
    AuthorityCommand command{
        "setmqaut", "grant or revoke rights",
        "The object, or a profile: ? is any character, * any run of them between dots, and ** "
        "any number of dot-separated parts. Not needed for -t qmgr."};
    command
        .describe(
            "Changes what users and groups may do with a manager that crtmqm --group has shared with them. "
            "Only root and the manager's owner may run it, and those two always hold every right. -p and -g "
            "may be repeated.\n\n"
            "For each user or group, only the most specific profile that matches an object counts. A user "
            "holds its own rights and those of all its groups.\n\n"
            "On a queue: put, get, browse, inq, clr and move. On a topic: pub and sub. On a channel: ctrl "
            "and ctrlx. On any object: dsp, crt, chg and dlt. On the manager also ctrl and reroute. The "
            "words all, alladm and allmqi stand for IBM MQ's sets, which include neither move nor reroute; "
            "but -all revokes everything. -remove deletes the record. Of IBM MQ's other authorities, system "
            "has no effect, and only the MQI checks the rest.")
        .example("Let a group put to the application's queues",
                 "setmqaut -m QM1 -t queue -n 'APP.**' -g users +put")
        .example("Let a user see the status", "setmqaut -m QM1 -t qmgr -p nobody +dsp")
        .example("Leave a group only the right to browse",
                 "setmqaut -m QM1 -t queue -n ORDERS -g users -all +browse")
        .exits(static_cast<int>(AuthorityExit::no_authority), "No authority is given.")
        .exits(static_cast<int>(AuthorityExit::bad_authority), "An authority is not valid.");
    command.option("AUTHORITY", "", words, "+NAME grants an authority, and -NAME revokes it.")
        .takes_signed_words();
    command.work([&](const ManagerOption& chosen, const GrantScope& scope) {
        const GrantChange change = change_named(words, scope.object_type);
        Manager manager = chosen.open();
        for (const std::string& warning : change_grants(manager, scope, change)) warn(warning);
        println("The setmqaut command completed successfully.");
    });
    return command.run(argc, argv);
}

#include "libqm/base/text.h"
#include "tools/common/authority_command.h"
#include "tools/common/json.h"
#include "tools/common/output.h"

using namespace qm;
using namespace qm::cli;

namespace {

void print_json(const Entity& entity, std::string_view type, std::string_view object, Authorities held) {
    JsonLine json;
    json.text("entity", entity.name).text("entity_type", to_lower(entity.keyword()));
    json.text("object", object).text("object_type", to_lower(type)).begin_array("authorities");
    for (const std::string& name : listed_authorities(held)) json.text("", name);
    json.end_array().print();
}

}  // namespace

int main(int argc, char** argv) {
    bool json = false;
    AuthorityCommand command{"dspmqaut", "show the rights of a user or a group",
                             "The object. Not needed for -t qmgr."};
    command
        .describe(
            "Shows what a user or a group may do with one object, whichever profile grants it. A user's "
            "rights include those of its groups. To ask about anyone but yourself needs dsp on the "
            "manager.\n\n"
            "To list the records themselves, use dmpmqcfg -o setmqaut.")
        .example("Show what a user may do with a queue", "dspmqaut -m QM1 -t queue -n ORDERS -p nobody")
        .example("Show what a group may do with the manager", "dspmqaut -m QM1 -t qmgr -g users");
    command.flag("--json", json, "A line of JSON for each user or group.");
    command.work([&](const ManagerOption& chosen, const GrantScope& scope) {
        Manager manager = chosen.open();
        const std::string& object = scope.object_type == "QMGR" ? manager.name() : scope.profile;
        for (const Entity& entity : scope.entities) {
            const Authorities held = authorities_held(manager, entity, scope.object_type, scope.profile);
            if (json) {
                print_json(entity, scope.object_type, object, held);
                continue;
            }
            println("Entity {} has the following authorizations for object {}:", printable(entity.name),
                    object);
            for (const std::string& name : listed_authorities(held)) println("\t{}", name);
        }
    });
    return command.run(argc, argv);
}

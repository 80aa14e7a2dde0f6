#include "tools/common/authority_listing.h"

#include "libqm/base/text.h"
#include "tools/common/authority_command.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

/// IBM MQ writes allmqi for a record that holds the whole of that set.
std::vector<std::string> dumped_authorities(const AuthorityRecord& record) {
    if (record.granted == 0) return {"none"};
    const Authorities set = parse_authority("ALLMQI", record.object_type).value_or(0);
    const bool whole = !std::has_single_bit(set) && set != 0 && (record.granted & set) == set;
    std::vector<std::string> names = listed_authorities(whole ? record.granted & ~set : record.granted);
    if (whole) names.insert(names.begin(), "allmqi");
    return names;
}

}  // namespace

AuthorityListing::AuthorityListing(const char* name, const char* summary)
    : ControlCommand(name, summary, ControlExit::bad_arguments) {
    option("-m", "QMGR", manager_, "The manager, if not the default one.").completes(Completion::manager);
    option(
        "-t", "TYPE", [this](const std::string& word) { query_.object_type = authority_type_named(word); },
        "Only records of this type, such as qmgr, queue or topic.");
    option("-n", "NAME", query_.name, "Only the profiles that cover this name, or that this profile covers.")
        .completes(Completion::queue);
}

void AuthorityListing::add_entity_options() {
    const auto chooses = [this](Entity::Kind kind) {
        return [this, kind](const std::string& name) { query_.entities.push_back({kind, name}); };
    };
    option("-p", "USER", chooses(Entity::Kind::principal), "Only this user's records.");
    option("-g", "GROUP", chooses(Entity::Kind::group), "Only this group's records.");
    exclusive({&flag("-e", query_.with_groups, "Also the records of the user's groups."),
               &flag("-x", query_.exact, "Only the profile that is exactly the name after -n.")});
}

void AuthorityListing::list(std::function<void(const Manager&, const std::vector<AuthorityRecord>&)> print) {
    control({ControlExit::unknown, ControlExit::not_available},
            [this, print = std::move(print)](const Home& home) {
                Manager manager{home, manager_};
                const std::vector<AuthorityRecord> records = find_records(manager, query_);
                records.empty() ? say("No matching authority records.") : print(manager, records);
                return ControlExit::done;
            });
}

void print_as_stanzas(const std::vector<AuthorityRecord>& records) {
    for (const AuthorityRecord& record : records) {
        if (&record != records.data()) println("- - - - - - - -");
        println("profile:     {}", record.profile);
        println("object type: {}", to_lower(record.object_type));
        println("entity:      {}", printable(record.entity.name));
        println("entity type: {}", to_lower(record.entity.keyword()));
        println("authority:   {}", fmt::join(dumped_authorities(record), " "));
    }
}

void print_as_commands(const Manager& manager, const std::vector<AuthorityRecord>& records) {
    for (const AuthorityRecord& record : records) println("{}", setmqaut_line(manager.name(), record));
}

}  // namespace qm::cli

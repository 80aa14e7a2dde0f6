#include "tools/common/authority_command.h"

#include <algorithm>
#include <array>

#include "libqm/base/text.h"
#include "libqm/objects/attribute.h"
#include "tools/common/control.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

constexpr std::size_t longest_entity_name = 1024;

using TypeSynonym = std::pair<std::string_view, std::string_view>;
constexpr auto type_synonyms = std::to_array<TypeSynonym>({{"Q", "QUEUE"},
                                                           {"CHL", "CHANNEL"},
                                                           {"CLCN", "CLNTCONN"},
                                                           {"LSTR", "LISTENER"},
                                                           {"NL", "NAMELIST"},
                                                           {"PRCS", "PROCESS"},
                                                           {"SRVC", "SERVICE"},
                                                           {"TOP", "TOPIC"},
                                                           {"RQMN", "RQMNAME"}});

[[noreturn]] void refuse_options(AuthorityExit status, const std::string& what, std::string cure = {}) {
    throw AuthorityFailure{status, Error{Exit::usage, what, std::move(cure)}};
}

AuthorityExit authority_exit_for(Reason reason) {
    switch (reason) {
        case Reason::q_mgr_not_available: return AuthorityExit::not_available;
        case Reason::q_mgr_name_error: return AuthorityExit::bad_manager;
        case Reason::not_authorized: return AuthorityExit::not_authorised;
        default: return AuthorityExit::unexpected;
    }
}

}  // namespace

std::string authority_type_named(const std::string& word) {
    const std::string types = "The types are: " + to_lower(authority_object_types);
    if (word.empty()) refuse_options(AuthorityExit::no_type, "-t is missing", types);
    std::string type = to_upper(word);
    if (const auto synonym = std::ranges::find(type_synonyms, type, &TypeSynonym::first);
        synonym != type_synonyms.end())
        type = synonym->second;
    if (!has_word(authority_object_types, type))
        refuse_options(AuthorityExit::bad_type, fmt::format("{} is not a type of object", word), types);
    return type;
}

std::vector<std::string> listed_authorities(Authorities held) {
    using enum Authority;
    std::vector<std::string> names;
    for (const Authority one :
         {get,     browse,  put,   inq,    set, connect, altusr, crt,    dlt,  chg,   dsp,
          passid,  passall, setid, setall, clr, pub,     sub,    resume, ctrl, ctrlx, Authority::system,
          reroute, move})
        if ((held & authorities(one)) != 0)
            names.push_back(to_lower(authority_names(authorities(one)).front()));
    return names;
}

AuthorityCommand::AuthorityCommand(const char* name, const char* summary, const char* name_help)
    : Command(name, summary) {
    const auto adds = [this](Entity::Kind kind) {
        return [this, kind](const std::string& entity) {
            if (has_control_characters(entity) || entity.size() > longest_entity_name)
                throw Error{Exit::usage,
                            fmt::format("'{}' cannot name a user or a group", printable(entity))};
            entities_.push_back({kind, entity});
        };
    };
    manager_.add_to(*this);
    option("-n", "NAME", profile_, name_help).completes(Completion::queue);
    option("-t", "TYPE", type_,
           "qmgr, queue (q), topic, channel (chl), rqmname, clntconn, listener, namelist, process, service, "
           "authinfo or comminfo.");
    option("-p", "USER", adds(Entity::Kind::principal), "A user, by name or number.");
    option("-g", "GROUP", adds(Entity::Kind::group), "A group, by name or number.");

    using enum AuthorityExit;
    usage_status(static_cast<int>(bad_arguments));
    for (const auto& [status, meaning] : {std::pair{done, "Done."},
                                          {bad_arguments, "Bad usage."},
                                          {not_available, "The manager is not running."},
                                          {unexpected, "Any other failure, such as a damaged store."},
                                          {bad_manager, "There is no such manager."},
                                          {not_authorised, "Not authorised."},
                                          {bad_name, "The name after -n is not valid."},
                                          {no_name, "-n is missing."},
                                          {no_type, "-t is missing."},
                                          {bad_type, "The type is not valid."},
                                          {no_entity, "There is no -p or -g."}})
        exits(static_cast<int>(status), meaning);
}

GrantScope AuthorityCommand::scope() const {
    GrantScope scope{authority_type_named(type_), profile_, entities_};
    if (scope.object_type == "QMGR") scope.profile = manager_profile;
    if (scope.profile.empty())
        refuse_options(AuthorityExit::no_name, "-n is missing", "Only -t qmgr goes without it.");
    if (!is_valid_profile(scope.profile))
        refuse_options(AuthorityExit::bad_name, fmt::format("'{}' is neither a name nor a profile", profile_),
                       "Use up to 48 of the characters A-Z a-z 0-9 . / _ % and the wildcards * and ?");
    if (entities_.empty())
        refuse_options(AuthorityExit::no_entity, "name a user with -p, or a group with -g");
    return scope;
}

void AuthorityCommand::work(std::function<void(const ManagerOption&, const GrantScope&)> work) {
    action([this, work = std::move(work)] {
        try {
            work(manager_, scope());
            flush();
            return static_cast<int>(AuthorityExit::done);
        } catch (const AuthorityFailure& failure) {
            report(failure);
            return static_cast<int>(failure.status);
        } catch (const std::exception&) {
            const Error error = current_error();
            if (error.exit() == Exit::usage) throw;
            if (error.reason() == Reason::q_mgr_not_available) announce(ControlExit::not_available);
            report(error);
            return static_cast<int>(authority_exit_for(error.reason()));
        }
    });
}

}  // namespace qm::cli

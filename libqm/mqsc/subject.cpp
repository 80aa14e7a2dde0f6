#include "libqm/mqsc/subject.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands/kinds.h"
#include "libqm/objects/catalog.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"

namespace qm::mqsc {
namespace {

Authority authority_for(std::string_view verb, ObjectClass object_class) {
    if (verb == "DISPLAY") return Authority::dsp;
    if (object_class == ObjectClass::manager) return verb == "PING" ? Authority::dsp : Authority::chg;
    if (object_class == ObjectClass::subscription) return Authority::chg;
    if (verb == "DELETE") return Authority::dlt;
    if (verb == "CLEAR") return Authority::clr;
    if (verb == "MOVE") return Authority::move;
    if (has_word("START STOP PING", verb)) return Authority::ctrl;
    return has_word("RESET RESOLVE", verb) ? Authority::ctrlx : Authority::chg;
}

bool is_secret(std::string_view keyword, ObjectClass object_class) {
    return std::ranges::any_of(attributes_of(object_class), [&](const Attribute& attribute) {
        return attribute.kind == Attribute::Kind::secret && attribute.name == keyword;
    });
}

std::string audited_value(const std::string& value) {
    return is_valid_name(value) && value == to_upper(value) ? value : in_quotes(value);
}

std::string audited_parameter(const Parameter& parameter, ObjectClass object_class) {
    if (!parameter.has_parentheses) return parameter.keyword;
    if (is_secret(parameter.keyword, object_class))
        return fmt::format("{}({})", parameter.keyword, hidden_secret);
    std::vector<std::string> values;
    std::ranges::transform(parameter.values, std::back_inserter(values), audited_value);
    return fmt::format("{}({})", parameter.keyword, fmt::join(values, ","));
}

}  // namespace

std::string Subject::value_of(std::string_view keyword) const {
    const auto found = std::ranges::find(parameters_, keyword, &Parameter::keyword);
    if (found == parameters_.end() || found->values.empty()) return {};
    const std::string& value = found->values.front();
    return value.substr(0, value.find_last_not_of(' ') + 1);
}

/// The manager stands for all that is not an object with a name.
ObjectClass Subject::object_class() const {
    if (object() == "QSTATUS") return ObjectClass::queue;
    if (object() == "CHSTATUS") return ObjectClass::channel;
    if (object() == "LSSTATUS") return ObjectClass::listener;
    if (object() == "SVSTATUS") return ObjectClass::service;
    const auto candidates = types_called(object());
    if (candidates.empty() || name().empty()) return ObjectClass::manager;
    if (verb() != "DISPLAY" && (value_of("CHLTYPE") == "CLNTCONN" || value_of("CHLTABLE") == "CLNTTBL"))
        return ObjectClass::client_channel;
    return candidates.front()->object_class;
}

bool Subject::is_generic_display() const {
    return verb() == "DISPLAY" && name().ends_with('*') && object_class() != ObjectClass::manager &&
           object_class() != ObjectClass::subscription;
}

void Subject::authorise(Transaction& tx) const {
    // CLEAR TOPICSTR finds the topic objects for itself.
    if (holds_every_right(tx.manager()) || is_generic_display() || object() == "TOPICSTR") return;
    if (object() == "AUTHREC" && verb() != "DISPLAY") return require_owner(tx.manager(), "change rights");
    const ObjectClass target = object_class();
    std::vector needs{RequiredAuthority::on(target, name(), authorities(authority_for(verb(), target)))};
    if (verb() == "DEFINE" && target != ObjectClass::subscription && !find_object(tx, target, name()))
        needs.front().wanted =
            holds(tx, RequiredAuthority::on_manager(Authority::crt)) ? 0 : authorities(Authority::crt);
    if (const std::string like = value_of("LIKE"); !like.empty())
        needs.push_back(RequiredAuthority::on(target, like, authorities(Authority::dsp)));
    if (verb() == "MOVE") needs.push_back(RequiredAuthority::on_queue(value_of("TOQLOCAL"), Authority::move));
    require_rights(tx, needs);
}

void Subject::conclude(Transaction& tx, Result& result) const {
    if (is_generic_display() && !holds_every_right(tx.manager())) hide_forbidden(tx, result);
    // These are recorded where the messages go, with their number.
    const bool about_messages = has_word("CLEAR MOVE", verb());
    if (result.changed.value_or(false) && !about_messages) record(tx, result);
}

void Subject::hide_forbidden(Transaction& tx, Result& result) const {
    const ObjectClass target = object_class();
    std::vector<RequiredAuthority> forbidden;
    std::erase_if(result.replies, [&](const Reply& reply) {
        const Field* shown = reply.row.find(wording_of(target).name_field);
        if (shown == nullptr) return false;
        RequiredAuthority need = RequiredAuthority::on(target, shown->value, authorities(Authority::dsp));
        if (holds(tx, need)) return false;
        forbidden.push_back(std::move(need));
        return true;
    });
    if (result.replies.empty()) require_rights(tx, forbidden);
    if (!forbidden.empty())
        result.notes.push_back(
            fmt::format("{} not shown, for lack of dsp", counted(forbidden.size(), "object")));
}

void Subject::record(Transaction& tx, const Result& result) const {
    std::vector<std::string> parts;
    for (const Parameter& parameter : std::span{parameters_}.subspan(2))
        parts.push_back(audited_parameter(parameter, object_class()));
    if (!result.changes.empty()) parts.emplace_back("was");
    for (const Change& change : result.changes)
        parts.push_back(audited_parameter(
            {std::string{change.before.name}, true, split(change.before.value, '\n')}, object_class()));
    audit(tx, {to_lower(fmt::format("{} {}", verb(), object())),
               object() == "AUTHREC" ? value_of("PROFILE") : name(), fmt::to_string(fmt::join(parts, " "))});
}

}  // namespace qm::mqsc

#include "libqm/pcf/translation.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "libqm/manager/transaction.h"
#include "libqm/mqsc/parser.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "mqi_numbers.h"

namespace qm::pcf {
namespace {

constexpr Word filter_tests[] = {
    {"LT", MQCFOP_LESS},     {"EQ", MQCFOP_EQUAL},         {"GT", MQCFOP_GREATER},
    {"GE", MQCFOP_NOT_LESS}, {"NE", MQCFOP_NOT_EQUAL},     {"LE", MQCFOP_NOT_GREATER},
    {"LK", MQCFOP_LIKE},     {"NL", MQCFOP_NOT_LIKE},      {"CT", MQCFOP_CONTAINS},
    {"EX", MQCFOP_EXCLUDES}, {"CTG", MQCFOP_CONTAINS_GEN}, {"EXG", MQCFOP_EXCLUDES_GEN},
};

/// The reason for each message with which an MQSC command fails.
constexpr Word message_reasons[] = {
    {mqsc::amq::not_authorized.id, MQRC_NOT_AUTHORIZED},
    {mqsc::amq::not_empty.id, MQRC_Q_NOT_EMPTY},
    {mqsc::amq::in_use.id, MQRCCF_OBJECT_OPEN},
    {mqsc::amq::exists.id, MQRCCF_OBJECT_ALREADY_EXISTS},
    {mqsc::amq::different_type.id, MQRCCF_OBJECT_WRONG_TYPE},
    {mqsc::amq::no_queue_status.id, MQRCCF_Q_STATUS_NOT_FOUND},
    {mqsc::amq::syntax_error.id, MQRCCF_PARM_SYNTAX_ERROR},
    {mqsc::amq::length_error.id, MQRCCF_CFST_STRING_LENGTH_ERR},
    {mqsc::amq::name_error.id, MQRCCF_OBJECT_NAME_ERROR},
    {mqsc::amq::value_error.id, MQRCCF_ATTR_VALUE_ERROR},
    {mqsc::amq::filter_error.id, MQRCCF_FILTER_ERROR},
    {"AMQ8227E", MQRCCF_CHANNEL_NOT_FOUND},
    {"AMQ8420I", MQRCCF_CHL_STATUS_NOT_FOUND},
    {"AMQ8459I", MQRCCF_NONE_FOUND},
    {"AMQ8461E", MQRCCF_CONNECTION_ID_ERROR},
    {"AMQ8730W", MQRCCF_LISTENER_RUNNING},
    {"AMQ8731W", MQRCCF_LISTENER_STOPPED},
    {"AMQ9202E", MQRCCF_HOST_NOT_AVAILABLE},
    {"AMQ9514E", MQRCCF_CHANNEL_IN_USE},
    {"AMQ9520E", MQRCCF_UNKNOWN_REMOTE_CHANNEL},
    {"AMQ9524E", MQRCCF_REMOTE_QM_UNAVAILABLE},
    {"AMQ9531E", MQRCCF_NOT_XMIT_Q},
    {"AMQ9533W", MQRCCF_CHANNEL_NOT_ACTIVE},
};

bool is_filter(const Parameter& parameter) {
    return reasons_for(parameter.type).bad_test != 0;
}

Rejection not_taken(Parameter::Type type, std::int32_t id) {
    return {
        reasons_for(type).bad_id,
        fmt::format("this PCF command takes no parameter {} of type {}", id, static_cast<std::int32_t>(type)),
        id};
}

Rejection missing(std::int32_t id) {
    return {MQRCCF_PARM_COUNT_TOO_SMALL, fmt::format("this PCF command needs parameter {}", id), id};
}

void refuse_duplicates(const Message& request) {
    // No parameter has the id 0, so it can stand for the one filter.
    std::set<std::int32_t> seen;
    for (const Parameter& parameter : request.parameters)
        if (!seen.insert(is_filter(parameter) ? 0 : parameter.id).second)
            throw Rejection{reasons_for(parameter.type).duplicate,
                            fmt::format("PCF parameter {} is one too many", parameter.id), parameter.id};
}

std::string quoted_values(std::vector<std::string> items) {
    if (items.empty()) items.emplace_back();
    for (std::string& item : items) item = mqsc::in_quotes(item);
    return fmt::to_string(fmt::join(items, ","));
}

}  // namespace

Translation::Translation(Manager& manager, const Command& command, const Message& request)
    : command_(command), request_(request), target_(command.target), text_(command.verb) {
    refuse_duplicates(request);
    if (target_->name == 0) {
        text_ += fmt::format(" {}", target_->keyword);
    } else {
        const std::string name = take_object_name(manager);
        const bool is_typed = target_->keyword == "QUEUE" && command.verb != "DISPLAY";
        const std::string keyword =
            is_typed ? take_queue_keyword(manager, name) : std::string{target_->keyword};
        add(Parameter::of(command.to != 0 ? command.to : target_->name, name), "",
            fmt::format("{}({})", keyword, mqsc::in_quotes(name)));
    }
    if (command.from != 0)
        add(Parameter::of(command.from, ""), "LIKE",
            fmt::format("LIKE({})", mqsc::in_quotes(take_name(command.from))));
    // A channel is deleted by its name alone.
    if (command.id == MQCMD_DELETE_CHANNEL) take(MQIACH_CHANNEL_TYPE, Parameter::Type::integer);
    const bool inquires = command.verb == "DISPLAY" && command.names == 0;
    const Parameter* wanted = inquires ? take(target_->wanted, Parameter::Type::integer_list) : nullptr;

    for (const Parameter& parameter : request.parameters) {
        if (target_->keyword == topic_subscribers.keyword && parameter.type == Parameter::Type::integer &&
            parameter.numbers.front() == MQIACF_TOPIC_SUB)
            target_ = &topic_subscribers;
        if (!is_filter(parameter) && std::ranges::count(taken_, parameter.id) == 0) add_value(parameter);
    }
    const auto filter = std::ranges::find_if(request.parameters, is_filter);
    if (filter != request.parameters.end()) add_filter(*filter);
    if (inquires) add_wanted(wanted);
}

const Parameter* Translation::take(std::int32_t id, Parameter::Type type) {
    const auto found = std::ranges::find_if(request_.parameters, [&](const Parameter& parameter) {
        return parameter.id == id && !is_filter(parameter);
    });
    if (found == request_.parameters.end()) return nullptr;
    if (found->type != type) throw not_taken(found->type, id);
    taken_.push_back(id);
    return &*found;
}

std::string Translation::take_name(std::int32_t id) {
    const Parameter* name = take(id, Parameter::Type::string);
    if (name == nullptr) throw missing(id);
    return unpadded(name->strings.front());
}

/// MQSC names a connection by the last 8 bytes of its id, as the rest is the same for all of a manager's.
std::string Translation::take_connection() {
    constexpr std::size_t common_bytes = MQ_CONNECTION_ID_LENGTH - 8;
    const Parameter* exact = take(MQBACF_CONNECTION_ID, Parameter::Type::bytes);
    const Parameter* id =
        exact != nullptr ? exact : take(MQBACF_GENERIC_CONNECTION_ID, Parameter::Type::bytes);
    if (id == nullptr) throw missing(MQBACF_CONNECTION_ID);
    const std::string& bytes = id->strings.front();
    if (exact == nullptr && bytes.find_first_not_of('\0') == std::string::npos) return "*";
    return to_upper(to_hex(bytes.substr(std::min(common_bytes, bytes.size())))) +
           (exact == nullptr ? "*" : "");
}

std::string Translation::take_object_name(Manager& manager) {
    if (target_->name == MQBACF_CONNECTION_ID) return take_connection();
    if (command_.to != 0) return take_name(command_.to);
    const bool by_id = target_->name == MQCACF_SUB_NAME && command_.verb != "DEFINE" &&
                       request_.find(target_->name) == nullptr;
    const Parameter* id = by_id ? take(MQBACF_SUB_ID, Parameter::Type::bytes) : nullptr;
    if (id == nullptr) return take_name(target_->name);
    const std::string digits = to_upper(to_hex(id->strings.front()));
    Snapshot tx{manager};
    for (const Object& subscription : list_objects(tx, ObjectClass::subscription))
        if (subscription.is("SUBID", digits)) return subscription.name;
    throw Rejection{target_->unknown, "no subscription has that SUBID", id->id};
}

std::string Translation::take_queue_keyword(Manager& manager, const std::string& name) {
    std::string keyword{type_info(ObjectType::local_queue).keyword};
    if (const Parameter* type = take(MQIA_Q_TYPE, Parameter::Type::integer)) {
        keyword = target_->find(type->id)->decode(*type).front();
        if (std::ranges::count(object_types(), keyword, &TypeInfo::keyword) == 0)
            throw Rejection{MQRCCF_Q_TYPE_ERROR,
                            fmt::format("no queue can be defined with the type {}", keyword), type->id};
    } else if (command_.verb == "DELETE") {
        Snapshot tx{manager};
        if (const auto queue = find_object(tx, ObjectClass::queue, name))
            keyword = type_info(queue->type).keyword;
    } else if (command_.verb != "CLEAR") {
        throw missing(MQIA_Q_TYPE);
    }
    // The other types have nothing to purge.
    if (command_.verb == "DELETE" && keyword != "QLOCAL") take(MQIACF_PURGE, Parameter::Type::integer);
    return keyword;
}

void Translation::add(const Parameter& parameter, std::string_view keyword, std::string_view text) {
    text_ += ' ';
    clauses_.push_back({parameter.type, parameter.id, keyword, text_.size()});
    text_ += text;
}

void Translation::add_value(const Parameter& parameter) {
    const Selector* selector = find_selector(options, parameter.id);
    if (selector == nullptr) selector = target_->find(parameter.id);
    if (selector == nullptr || !selector->fits(parameter.type)) throw not_taken(parameter.type, parameter.id);
    const std::vector<std::string> items = selector->decode(parameter);
    const std::string_view name = selector->name;
    if (selector->form == Selector::Form::single || selector->form == Selector::Form::list)
        return add(parameter, name, fmt::format("{}({})", name, quoted_values(items)));
    if (std::ranges::count(selector->words, items.front(), &Word::text) == 0)
        throw Rejection{MQRCCF_ATTR_VALUE_ERROR, fmt::format("{} cannot be {}", name, items.front()),
                        parameter.id};
    if (selector->form == Selector::Form::option) return add(parameter, name, items.front());
    add(parameter, name, fmt::format("{}{}", items.front() == "YES" ? "" : "NO", name));
}

void Translation::add_filter(const Parameter& filter) {
    const Selector* selector = target_->find(filter.id);
    if (selector == nullptr || !selector->fits(filter.type)) throw not_taken(filter.type, filter.id);
    const auto* test = std::ranges::find(filter_tests, filter.test, &Word::number);
    if (test == std::end(filter_tests))
        throw Rejection{reasons_for(filter.type).bad_test,
                        fmt::format("{} is no operator of a PCF filter", filter.test), filter.id};
    add(filter, "WHERE",
        fmt::format("WHERE({} {} {})", selector->name, test->text, quoted_values(selector->decode(filter))));
}

/// Programs ask for the fields of every platform and version at once, so those that are not here are left
/// out.
void Translation::add_wanted(const Parameter* wanted) {
    if (wanted == nullptr || wanted->numbers.empty() ||
        std::ranges::count(wanted->numbers, MQIACF_ALL) != 0) {
        text_ += " ALL";
        return;
    }
    const std::vector<std::string> offered = mqsc::next_words(text_);
    // With no field at all, MQSC would show them all.
    std::set<std::string_view> names{target_->tables.front()->front().name};
    for (const std::int32_t id : wanted->numbers) {
        if (id < MQIA_FIRST || id > MQBA_LAST)
            throw Rejection{MQRC_SELECTOR_ERROR, fmt::format("{} is not a selector", id), wanted->id};
        if (const Selector* selector = target_->find(id)) names.insert(selector->name);
    }
    for (const std::string_view name : names)
        if (std::ranges::count(offered, name) != 0 &&
            std::ranges::count(clauses_, name, &Clause::keyword) == 0)
            text_ += fmt::format(" {}", name);
}

mqsc::Statement Translation::statement() const {
    if (text_.size() > mqsc::longest_command)
        throw Rejection{
            MQRCCF_COMMAND_LENGTH_ERROR,
            fmt::format("the command is longer than the limit of {} bytes", mqsc::longest_command)};
    return {.number = 1, .first_line = 1, .text = text_, .pieces = {{}}};
}

Rejection Translation::rejection(const mqsc::Result& result) const {
    if (result.syntax) return syntax_rejection(result);
    Rejection rejection = rejection_of(result, target_->unknown);
    if (rejection.reason() == Reason{MQRCCF_OBJECT_ALREADY_EXISTS} && target_->name == MQCACF_SUB_NAME)
        return {MQRCCF_SUB_ALREADY_EXISTS, rejection.what()};
    return rejection;
}

Rejection Translation::syntax_rejection(const mqsc::Result& result) const {
    const std::string& what = result.syntax->what;
    const std::size_t offset = result.syntax->place.column - 1;
    // A parameter that is lacking is pointed out at the end.
    if (offset == text_.size()) return {MQRCCF_PARM_COUNT_TOO_SMALL, what};
    const auto after = std::ranges::upper_bound(clauses_, offset, {}, &Clause::offset);
    if (after == clauses_.begin()) return rejection_of(result, target_->unknown);
    const Clause& clause = *(after - 1);
    if (result.replies.front().id != mqsc::amq::syntax_error.id)
        return {static_cast<std::int32_t>(rejection_of(result, target_->unknown).reason()), what, clause.id};
    const bool is_offered =
        std::ranges::count(mqsc::next_words(text_), fmt::format("{}(", clause.keyword)) != 0;
    return {is_offered ? MQRCCF_ATTR_VALUE_ERROR : reasons_for(clause.type).bad_id, what, clause.id};
}

Rejection rejection_of(const mqsc::Result& result, std::int32_t unknown) {
    const mqsc::Reply& reply = result.replies.front();
    const auto* known = std::ranges::find(message_reasons, reply.id, &Word::text);
    std::int32_t reason = MQRCCF_COMMAND_FAILED;
    if (reply.id == mqsc::amq::not_found.id) {
        reason = unknown;
    } else if (known != std::end(message_reasons)) {
        reason = known->number;
    } else if (result.cause && result.cause->reason() != Reason::none) {
        reason = static_cast<std::int32_t>(result.cause->reason());
    }
    if (result.cause) return {reason, result.cause->what(), 0, result.cause->cure()};
    return {reason, result.syntax ? result.syntax->what : reply.text};
}

}  // namespace qm::pcf

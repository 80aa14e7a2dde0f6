#include "libqm/pcf/command_server.h"

#include <fmt/format.h>

#include "libqm/manager/transaction.h"
#include "libqm/mqsc/layout.h"
#include "libqm/mqsc/parser.h"
#include "libqm/mqsc/session.h"
#include "libqm/objects/running.h"
#include "libqm/pcf/translation.h"
#include "mqi_numbers.h"

namespace qm::pcf {
namespace {

using Replies = std::vector<Message>;

mqsc::Result run_statement(Manager& manager, mqsc::Statement statement) {
    mqsc::Session session{&manager, {}};
    std::deque waiting{std::move(statement)};
    std::vector<mqsc::Result> results = session.run(waiting);
    if (session.failure()) throw Error{*session.failure()};
    session.rest();
    for (std::string& warning : session.warnings()) manager.warn(std::move(warning));
    return std::move(results.front());
}

Message failure_reply(Manager& manager, std::int32_t command, const Rejection& rejection) {
    manager.warn(fmt::format("PCF command {} was refused: {}{}{}", command, rejection.summary(),
                             rejection.cure().empty() ? "" : "\n  ", rejection.cure()));
    Message reply{.command = command, .completion = MQCC_FAILED, .reason = rejection.reason()};
    if (rejection.parameter() != 0)
        reply.parameters = {Parameter::of(MQIACF_PARAMETER_ID, rejection.parameter())};
    return reply;
}

/// A field that PCF has no number for, such as one of qmkit's own, is left out.
Message row_reply(const Command& command, const Target& target, const mqsc::Row& row) {
    Message reply{.command = command.id};
    for (mqsc::Field field : row.fields) {
        // MQSC shows a connection's id in two parts.
        if (field.name == "CONN") field.value.insert(0, row.find("EXTCONN")->value);
        const Selector* selector = target.find(field.name);
        if (auto parameter = selector == nullptr ? std::nullopt : selector->encode(field))
            reply.parameters.push_back(std::move(*parameter));
    }
    return reply;
}

Message names_reply(const Command& command, std::span<const mqsc::Reply> shown) {
    Parameter names{Parameter::Type::string_list, command.names};
    Parameter types{Parameter::Type::integer_list, command.types};
    for (const mqsc::Reply& one : shown) {
        // A row starts with the name, and then the type.
        const Message row = row_reply(command, *command.target, one.row);
        names.strings.push_back(row.parameters.at(0).strings.at(0));
        if (command.types != 0) types.numbers.push_back(row.parameters.at(1).numbers.at(0));
    }
    Message reply{.command = command.id, .parameters = {std::move(names)}};
    if (command.types != 0) reply.parameters.push_back(std::move(types));
    return reply;
}

Replies run_command(Manager& manager, const Message& request) {
    const Command* command = find_command(request.command);
    if (command == nullptr)
        throw Rejection{MQRCCF_CFH_COMMAND_ERROR, "qmkit does not have this PCF command", 0,
                        "If runmqsc has the command, send its text with MQCMD_ESCAPE."};
    const Translation translation{manager, *command, request};
    const mqsc::Result result = run_statement(manager, translation.statement());
    if (result.status != mqsc::Result::Status::done) {
        if (command->names != 0 && result.replies.front().id == mqsc::amq::not_found.id)
            return {names_reply(*command, {})};
        throw translation.rejection(result);
    }
    if (command->names != 0) return {names_reply(*command, result.replies)};
    Replies replies;
    for (const mqsc::Reply& reply : result.replies)
        replies.push_back(row_reply(*command, translation.target(), reply.row));
    return replies;
}

mqsc::Statement escaped_statement(const Message& request) {
    const Parameter* type = request.find(MQIACF_ESCAPE_TYPE);
    const Parameter* text = request.find(MQCACF_ESCAPE_TEXT);
    if (type == nullptr || text == nullptr || text->type != Parameter::Type::string)
        throw Rejection{MQRCCF_PARM_COUNT_TOO_SMALL,
                        "an Escape needs MQIACF_ESCAPE_TYPE and MQCACF_ESCAPE_TEXT"};
    if (request.parameters.size() > 2)
        throw Rejection{MQRCCF_PARM_COUNT_TOO_BIG, "an Escape takes only its type and its text"};
    if (*type != Parameter::of(MQIACF_ESCAPE_TYPE, MQET_MQSC))
        throw Rejection{MQRCCF_ESCAPE_TYPE_ERROR, "the type of an Escape must be MQET_MQSC", type->id};

    mqsc::ScriptReader reader;
    for (const std::string& line : split(unpadded(text->strings.front()), '\n')) reader.feed(line);
    reader.finish();
    std::erase_if(reader.ready(), [](const mqsc::Statement& statement) {
        return statement.kind != mqsc::Statement::Kind::command;
    });
    if (reader.ready().size() != 1)
        throw Rejection{MQRCCF_PARM_SYNTAX_ERROR, "the text of an Escape must be one MQSC command", text->id};
    return std::move(reader.ready().front());
}

/// The replies bear the number of the PCF command that the text stands for, if there is one.
Replies run_escape(Manager& manager, const Message& request) {
    const mqsc::Result result = run_statement(manager, escaped_statement(request));
    const auto words = mqsc::tokens_without_synonyms(result.statement.text).parameters;
    const Command* command = words.size() < 2 ? nullptr : find_command(words[0].keyword, words[1].keyword);
    Message header{.command = command == nullptr ? MQCMD_ESCAPE : command->id};
    if (result.status != mqsc::Result::Status::done)
        header = failure_reply(
            manager, header.command,
            rejection_of(result, command == nullptr ? MQRC_UNKNOWN_OBJECT_NAME : command->target->unknown));
    Replies replies(result.replies.size(), header);
    for (std::size_t index = 0; index < replies.size(); ++index)
        replies[index].parameters = {
            Parameter::of(MQIACF_ESCAPE_TYPE, MQET_MQSC),
            Parameter::of(MQCACF_ESCAPE_TEXT,
                          mqsc::reply_text(result.replies[index]) + mqsc::closing_text(result, {}))};
    return replies;
}

Replies run_request(Manager& manager, const Message& request) {
    if (request.type != Message::Type::command && request.type != Message::Type::extended_command)
        throw Rejection{MQRCCF_CFH_TYPE_ERROR, "the PCF header's Type is not a command's"};
    if (request.sequence != 1)
        throw Rejection{MQRCCF_CFH_MSG_SEQ_NUMBER_ERR, "a command's MsgSeqNumber must be 1"};
    if (!request.is_last) throw Rejection{MQRCCF_CFH_CONTROL_ERROR, "a command's Control must be MQCFC_LAST"};
    return request.command == MQCMD_ESCAPE ? run_escape(manager, request) : run_command(manager, request);
}

}  // namespace

std::vector<std::string> answer(Manager& manager, std::string_view request) {
    if (Snapshot tx{manager}; !command_server_runs(tx)) return {};
    Message command;
    Replies replies;
    try {
        decode(request, command);
        replies = run_request(manager, command);
    } catch (const Rejection& rejection) {
        replies = {
            failure_reply(manager, command.command, rejection),
            {.command = command.command, .completion = MQCC_FAILED, .reason = Reason{MQRCCF_COMMAND_FAILED}}};
    }
    // Some commands have nothing to say.
    if (replies.empty()) replies.push_back({.command = command.command});

    std::vector<std::string> bodies;
    for (Message& reply : replies) {
        reply.type = Message::Type::response;
        reply.version = command.version;
        reply.sequence = static_cast<std::int32_t>(bodies.size() + 1);
        reply.is_last = &reply == &replies.back();
        bodies.push_back(encode(reply));
    }
    return bodies;
}

}  // namespace qm::pcf

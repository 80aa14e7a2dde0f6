#include "tools/runmqsc/json.h"

#include "libqm/base/text.h"
#include "tools/common/json.h"

namespace qm::cli {
namespace {

using mqsc::Field;
using mqsc::Result;

void add_field(JsonLine& json, std::string_view key, const Field& field) {
    if (field.form == Field::Form::flag) {
        json.boolean(key, field.value == "YES");
    } else if (field.form == Field::Form::list || field.form == Field::Form::compact_list) {
        json.begin_array(key);
        for (const auto& item : split(field.value, '\n')) json.text("", item);
        json.end_array();
    } else if (const auto value = parse_integer(field.value); value && field.form == Field::Form::number) {
        json.number(key, *value);
    } else {
        json.text(key, field.value);
    }
}

void add_reply(JsonLine& json, const mqsc::Reply& reply) {
    json.text("id", reply.id).text("text", reply.text);
    if (reply.row.fields.empty()) return;
    json.begin_object("attributes");
    for (const Field& field : reply.row.fields) add_field(json, field.name, field);
    json.end_object();
}

void add_changes(JsonLine& json, const Result& result) {
    if (result.changed) json.boolean("changed", *result.changed);
    if (result.changes.empty()) return;
    json.begin_object("changes");
    for (const mqsc::Change& change : result.changes) {
        add_field(json.begin_object(change.after.name), "before", change.before);
        add_field(json, "after", change.after);
        json.end_object();
    }
    json.end_object();
}

void add_error(JsonLine& json, const Result& result) {
    if (const auto& cause = result.cause) {
        json.begin_object("error").text("what", cause->what());
        if (cause->reason() != Reason::none)
            json.number("reason", static_cast<std::int32_t>(cause->reason()));
        if (!cause->cure().empty()) json.text("cure", cause->cure());
        json.end_object();
    } else if (const auto& error = result.syntax) {
        json.begin_object("error")
            .text("what", error->what)
            .number("line", error->place.line)
            .number("column", error->place.column);
        if (!error->suggestion.empty()) json.text("suggestion", error->suggestion);
        json.end_object();
    }
}

std::string_view status_word(Result::Status status) {
    if (status == Result::Status::done) return "ok";
    return status == Result::Status::failed ? "failed" : "syntax_error";
}

}  // namespace

void print_json(const Result& result) {
    const mqsc::Statement& statement = result.statement;
    if (statement.kind != mqsc::Statement::Kind::command) return;
    JsonLine json;
    for (std::size_t index = 0; index == 0 || index < result.replies.size(); ++index) {
        json.number("number", statement.number).number("line", statement.first_line);
        json.text("command", statement.text).text("status", status_word(result.status));
        if (!result.replies.empty()) add_reply(json, result.replies[index]);
        add_changes(json, result);
        add_error(json, result);
        json.print();
    }
}

}  // namespace qm::cli

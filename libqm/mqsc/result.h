#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "libqm/base/error.h"
#include "libqm/mqsc/amq.h"
#include "libqm/mqsc/script.h"
#include "libqm/objects/attribute.h"

namespace qm::mqsc {

/// One item of a DISPLAY.
struct Field {
    enum class Form {
        text,
        number,        ///< Or a word in place of one, such as NOLIMIT.
        flag,          ///< YES or NO, shown as NAME or NONAME.
        list,          ///< Items separated by newlines, and shown one to a line.
        compact_list,  ///< The same, shown on one line.
    };

    /// A literal.
    std::string_view name;
    std::string value;
    Form form = Form::text;

    /// From a value in the form that `Object::text` gives.
    static Field of(const Attribute& attribute, std::string value);
    bool operator==(const Field&) const = default;
};

/// What DISPLAY knows of one thing, in the order to show it.
struct Row {
    std::vector<Field> fields;

    Row& text(std::string_view name, std::string_view value);
    Row& number(std::string_view name, std::integral auto value) {
        fields.push_back({name, std::to_string(value), Field::Form::number});
        return *this;
    }
    Row& flag(std::string_view name, bool value);
    /// Two fields, such as CHSTADA and CHSTATI.
    Row& stamp(std::string_view date_name, std::string_view time_name, Time time);
    [[nodiscard]] const Field* find(std::string_view name) const;
};

/// A message line, and the details under it.
struct Reply {
    std::string_view id;
    std::string text;
    Row row;

    explicit Reply(Amq message, std::string_view name = {}, Row details = {});
};

struct Change {
    Field before;
    Field after;
};

struct SyntaxError {
    Place place;
    std::string what;
    std::string suggestion;
    /// The command, up to the end of the part at fault.
    std::string segment;
    /// Introduces `help`.
    Amq help_heading;
    /// The start of the command, if it is known, and then each thing that is valid there.
    std::string help_start;
    std::vector<std::string> help;
};

/// What came of one statement.
struct Result {
    enum class Status { done, failed, syntax_error };

    Statement statement;
    Status status = Status::done;
    std::vector<Reply> replies;
    /// Not set for a command that only reads, or that did not run.
    std::optional<bool> changed;
    std::vector<Change> changes;
    /// Things for the operator to know, which are no part of IBM's output.
    std::vector<std::string> notes;
    /// Why it failed, where the reply does not say it all.
    std::optional<Error> cause;
    std::optional<SyntaxError> syntax;
};

struct Totals {
    std::uint64_t read = 0;
    std::uint64_t syntax_errors = 0;
    std::uint64_t failed = 0;
};

}  // namespace qm::mqsc

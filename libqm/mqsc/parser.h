#pragma once

#include "libqm/mqsc/context.h"
#include "libqm/mqsc/subject.h"

namespace qm::mqsc {

/// A command as an action, or else its error and the message for that.
struct Parsed {
    Action action;
    /// The settings in it that have no effect here.
    std::vector<std::string> inert;
    std::optional<SyntaxError> error;
    Amq message;
    Subject subject;
};

/// With each short form, such as DIS or QL, written out.
Tokens tokens_without_synonyms(std::string_view text);

Parsed parse(const Statement& statement);
/// The words that may come next in a command that starts with `text`.
std::vector<std::string> next_words(std::string_view text);

/// If `text` ends with a parenthesis that an object's name would follow, as in "ALTER QL(" or "XMITQ(": the
/// types that the object may have.
std::vector<ObjectType> next_object_types(std::string_view text);

}  // namespace qm::mqsc

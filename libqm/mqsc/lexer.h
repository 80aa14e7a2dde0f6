#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libqm/mqsc/amq.h"

namespace qm::mqsc {

/// KEYWORD or KEYWORD(value ...). The verb and the kind of object are the first two of a command.
struct Parameter {
    /// In upper case.
    std::string keyword;
    bool has_parentheses = false;
    /// Without their quotes, and in upper case if they had none.
    std::vector<std::string> values;
    /// Its extent in the command's text.
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// What is wrong with a command as it is written, and where in its text.
struct Mistake {
    std::string what;
    std::size_t begin = 0;
    std::size_t end = 0;
    Amq message = amq::syntax_error;
    /// The valid word nearest to the one at fault, if any is near.
    std::string suggestion;
};

struct Tokens {
    /// Up to the mistake, if there is one.
    std::vector<Parameter> parameters;
    std::optional<Mistake> mistake;
};

/// `also_unquoted` lists characters that need no quotes, beyond those of MQSC.
Tokens tokenize(std::string_view command, std::string_view also_unquoted = {});
/// A value as it is typed to stand for exactly this text.
std::string in_quotes(std::string_view text);

}  // namespace qm::mqsc

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/mqsc/lexer.h"
#include "libqm/objects/attribute.h"

namespace qm::mqsc {

/// The parameters of one command, from which its handler takes those that it knows.
///
/// Asking for a parameter also declares it, so the handler is the only statement of a command's syntax:
/// the help after an error, "did you mean" and completion all come from what it asked for. Nothing here
/// throws. A bad parameter counts as absent, and the first mistake in the text is kept for `finish`.
/// Keywords and words are not copied, so pass literals.
class Arguments {
public:
    /// A parameter that the handler knows.
    struct Offer {
        enum class Form { bare, with_or_without_no, valued };
        Attribute attribute;
        Form form;
    };

    /// `tokens` has at least a verb and an object, without synonyms.
    Arguments(Tokens tokens, std::size_t length);

    [[nodiscard]] const std::string& verb() const { return parameters_[0].keyword; }
    /// QLOCAL, CHSTATUS.
    [[nodiscard]] const std::string& object() const { return parameters_[1].keyword; }

    /// What is in the parentheses after the object's keyword.
    std::string name();
    /// The same, which must be a valid name for the class.
    std::string name(ObjectClass object_class);
    std::optional<std::string> optional_name();

    /// Whether the bare keyword is given.
    bool flag(std::string_view keyword);
    /// True for KEYWORD and false for NOKEYWORD.
    std::optional<bool> toggle(std::string_view keyword);
    /// In the form that `Object::set` takes.
    std::optional<std::string> value(const Attribute& attribute);
    std::optional<std::string> text(std::string_view keyword);
    /// `words` are separated by blanks.
    std::optional<std::string> choice(std::string_view keyword, std::string_view words);
    std::optional<std::vector<std::string>> list(std::string_view keyword);
    /// Takes whichever of these parameters are left, as settings of no effect. They are not offered.
    void ignore(std::string_view keywords);
    /// Whether IGNSTATE(YES) is given.
    bool ignores_state() { return choice("IGNSTATE", "NO YES") == "YES"; }

    /// Records a mistake at the parameter, or at the end of the command if it is not there.
    void reject(std::string_view keyword, std::string why, Amq message = amq::syntax_error,
                std::string suggestion = {});
    /// Records a mistake if the parameter is not there.
    void require(std::string_view keyword);
    /// As `require`, for a parameter that decides which others are valid: the rest are not judged.
    void abandon_for_lack_of(std::string_view keyword);
    /// Notes that the whole command is about something that is stored and has no effect.
    void mark_inert(std::string what);

    /// The first mistake, counting any parameter that nobody asked for.
    std::optional<Mistake> finish();
    [[nodiscard]] const std::vector<Offer>& offers() const { return offers_; }
    [[nodiscard]] bool takes_name() const { return takes_name_; }
    /// The settings given that have no effect.
    [[nodiscard]] const std::vector<std::string>& inert() const { return inert_; }

private:
    [[nodiscard]] const Parameter* find(std::string_view keyword) const;
    const Parameter* take(std::string_view keyword, bool with_parentheses);
    std::optional<std::string> convert(const Parameter& parameter, const Attribute& attribute);
    void record(Mistake mistake);
    void reject(const Parameter& parameter, std::string why, Amq message = amq::syntax_error,
                std::string suggestion = {});
    void reject_leftover(const Parameter& parameter);

    std::vector<Parameter> parameters_;
    std::vector<bool> taken_;
    std::size_t length_;
    std::optional<Mistake> mistake_;
    std::vector<Offer> offers_;
    std::vector<std::string> inert_;
    bool wholly_inert_ = false;
    bool takes_name_ = false;
};

}  // namespace qm::mqsc

#pragma once

#include "libqm/mqsc/lexer.h"
#include "libqm/mqsc/result.h"

// Rights and the audit trail for MQSC. Both go by a command's words, so no handler can forget them, and a
// command that is not known here needs `chg` on the manager.

namespace qm {
class Transaction;
}

namespace qm::mqsc {

/// What a well-formed command is about.
class Subject {
public:
    Subject() = default;
    /// The parameters start with a verb and an object, without synonyms.
    explicit Subject(std::vector<Parameter> parameters) : parameters_(std::move(parameters)) {}

    [[nodiscard]] bool only_reads() const { return verb() == "DISPLAY" || verb() == "PING"; }
    /// Before the command runs. Throws Error (2035).
    void authorise(Transaction& tx) const;
    /// After it has run: leaves out of a generic DISPLAY what the user may not see, and records a change.
    /// Throws Error (2035) if nothing is left to show.
    void conclude(Transaction& tx, Result& result) const;

private:
    [[nodiscard]] const std::string& verb() const { return parameters_[0].keyword; }
    [[nodiscard]] const std::string& object() const { return parameters_[1].keyword; }
    /// Empty if the parameter is not there.
    [[nodiscard]] std::string value_of(std::string_view keyword) const;
    [[nodiscard]] std::string name() const { return value_of(object()); }
    [[nodiscard]] ObjectClass object_class() const;
    [[nodiscard]] bool is_generic_display() const;
    void hide_forbidden(Transaction& tx, Result& result) const;
    void record(Transaction& tx, const Result& result) const;

    std::vector<Parameter> parameters_;
};

}  // namespace qm::mqsc

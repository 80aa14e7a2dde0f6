#pragma once

#include <stdexcept>
#include <string>

#include "libqm/base/reason.h"

namespace qm {

/// A failure in the operator's terms. `what()` names the object and the cause, without the reason code.
class Error : public std::runtime_error {
public:
    /// The exit status, and the cure where none is given, come from the reason table.
    Error(Reason reason, const std::string& what, std::string cure = {});
    /// For failures that have no IBM MQ reason, such as bad usage.
    Error(Exit exit, const std::string& what, std::string cure = {});

    [[nodiscard]] Reason reason() const { return reason_; }
    [[nodiscard]] Exit exit() const { return exit_; }
    [[nodiscard]] const std::string& cure() const { return cure_; }
    /// The cause and then the reason: "queue Q on QM1 is full (2053 MQRC_Q_FULL)".
    [[nodiscard]] std::string summary() const;

private:
    Reason reason_ = Reason::none;
    Exit exit_;
    std::string cure_;
};

/// The exception being handled, as an Error. Storage failures pass through libqm as they are, so that code
/// which handles an Error, by dead-lettering say, never mistakes a failing disk for one. Call this in a
/// `catch (const std::exception&)` wherever any failure is to be reported.
Error current_error();

}  // namespace qm

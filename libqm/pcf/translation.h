#pragma once

#include "libqm/manager/manager.h"
#include "libqm/pcf/commands.h"
#include "libqm/pcf/message.h"

namespace qm::pcf {

/// A PCF command as one MQSC command. Each value in it is quoted, and so stays a value whatever it holds.
class Translation {
public:
    /// It reads the manager where PCF may leave out what MQSC needs, such as the type of a queue to delete.
    /// Throws Rejection.
    Translation(Manager& manager, const Command& command, const Message& request);

    [[nodiscard]] const Target& target() const { return *target_; }
    [[nodiscard]] mqsc::Statement statement() const;
    /// In PCF's terms, why the statement failed.
    [[nodiscard]] Rejection rejection(const mqsc::Result& result) const;

private:
    /// A parameter that has been translated.
    struct Clause {
        Parameter::Type type;
        std::int32_t id;
        std::string_view keyword;
        /// Where it starts in the text.
        std::size_t offset;
    };

    /// Null if it is not there. Throws Rejection if it has another type.
    const Parameter* take(std::int32_t id, Parameter::Type type);
    std::string take_name(std::int32_t id);
    std::string take_connection();
    std::string take_object_name(Manager& manager);
    std::string take_queue_keyword(Manager& manager, const std::string& name);
    void add(const Parameter& parameter, std::string_view keyword, std::string_view text);
    void add_value(const Parameter& parameter);
    void add_filter(const Parameter& filter);
    void add_wanted(const Parameter* wanted);
    [[nodiscard]] Rejection syntax_rejection(const mqsc::Result& result) const;

    const Command& command_;
    const Message& request_;
    const Target* target_;
    std::vector<std::int32_t> taken_;
    std::vector<Clause> clauses_;
    std::string text_;
};

/// Why an MQSC command failed, as far as its reply says. `unknown` is the reason for an object that is
/// missing.
Rejection rejection_of(const mqsc::Result& result, std::int32_t unknown);

}  // namespace qm::pcf

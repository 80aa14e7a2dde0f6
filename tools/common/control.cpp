#include "tools/common/control.h"

#include <algorithm>
#include <array>

#include "libqm/base/names.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

struct ControlOutcome {
    ControlExit status;
    const char* meaning;
    std::string_view message;
};

constexpr auto control_outcomes = std::to_array<ControlOutcome>({
    {ControlExit::done, "Done.", ""},
    {ControlExit::running, "The manager is running.", "IBM MQ queue manager running."},
    {ControlExit::exists, "The manager exists already.", "AMQ8110E: IBM MQ queue manager already exists."},
    {ControlExit::unknown, "There is no such manager.", "AMQ8118E: IBM MQ queue manager does not exist."},
    {ControlExit::bad_arguments, "Bad usage.", ""},
    {ControlExit::bad_parameter, "Bad usage, or a value that is not allowed.", ""},
    {ControlExit::not_available, "The manager is not running.",
     "AMQ8146E: IBM MQ queue manager not available."},
    {ControlExit::no_stanza, "There is no such manager.", ""},
    {ControlExit::no_space, "The disk is full.", ""},
    {ControlExit::unexpected, "Any other failure, such as a damaged store.", ""},
    {ControlExit::bad_name, "The name is not valid, or not known.",
     "AMQ7048E: The queue manager name is either not valid or not known."},
    {ControlExit::no_transactions, "There are none.",
     "There are no matching prepared or heuristically completed transactions."},
    {ControlExit::not_authorised, "Not authorised.",
     "AMQ7077E: You are not authorized to perform the requested operation."},
});

ControlExit control_exit_for(const Error& error) {
    switch (error.reason()) {
        case Reason::object_in_use: return ControlExit::running;
        case Reason::object_already_exists: return ControlExit::exists;
        case Reason::q_mgr_name_error: return ControlExit::unknown;
        case Reason::q_mgr_not_available: return ControlExit::not_available;
        case Reason::storage_medium_full: return ControlExit::no_space;
        case Reason::object_name_error: return ControlExit::bad_name;
        case Reason::not_authorized: return ControlExit::not_authorised;
        default: return ControlExit::unexpected;
    }
}

}  // namespace

ControlCommand::ControlCommand(const char* name, const char* summary, ControlExit usage)
    : Command(name, summary), usage_(usage) {
    usage_status(static_cast<int>(usage));
}

void ControlCommand::add_quiet_flag() {
    flag("-z", quiet_, "Print nothing but errors.");
}

void ControlCommand::tell(std::string_view line) const {
    if (!quiet_) say(line);
}

void ControlCommand::tell_of(std::string_view manager, std::string_view event) const {
    tell(fmt::format("IBM MQ queue manager '{}' {}.", manager, event));
}

void ControlCommand::control(std::initializer_list<ControlExit> statuses,
                             std::function<ControlExit(const Home&)> work) {
    using enum ControlExit;
    std::vector documented{done, usage_, unexpected, bad_name, not_authorised};
    documented.insert(documented.end(), statuses);
    for (const auto& outcome : control_outcomes)
        if (std::ranges::count(documented, outcome.status) > 0)
            exits(static_cast<int>(outcome.status), outcome.meaning);

    action([work = std::move(work)] {
        try {
            const auto result = work(Home::from_environment());
            flush();
            return static_cast<int>(result);
        } catch (const std::exception&) {
            const auto error = current_error();
            if (error.exit() == Exit::usage) throw;
            return static_cast<int>(announce(control_exit_for(error), error));
        }
    });
}

ControlExit announce(ControlExit status) {
    const auto message = std::ranges::find(control_outcomes, status, &ControlOutcome::status)->message;
    if (!message.empty()) say(message);
    return status;
}

ControlExit announce(ControlExit status, const Error& cause) {
    announce(status);
    report(cause);
    return status;
}

const std::string& checked_manager_name(const std::string& name) {
    if (!is_valid_name(name))
        throw Error(Reason::object_name_error,
                    fmt::format("'{}' is not a valid name for a queue manager", name),
                    "Use 1 to 48 of the characters A-Z a-z 0-9 . / _ %");
    return name;
}

}  // namespace qm::cli

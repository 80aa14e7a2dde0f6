#pragma once

#include "libqm/reroute/templates.h"
#include "tools/common/selection_options.h"

namespace qm::cli {

/// The options that say what a reroute does. It must outlive the parse.
class RerouteChoices {
public:
    void add_to(Command& command);

    /// The template that --template names, if any, overridden by the other options. Call it once: it reads
    /// standard input for `--id -`.
    [[nodiscard]] RerouteTemplate chosen(Manager& manager) const;
    /// The same, over a template of the caller's.
    [[nodiscard]] RerouteTemplate over(RerouteTemplate base) const;
    [[nodiscard]] bool names_template() const { return !template_.empty(); }

private:
    struct Switch {
        bool on = false;
        bool off = false;

        [[nodiscard]] bool over(bool base) const { return on || (base && !off); }
    };

    SelectionOptions selection_;
    std::string to_, strip_, scope_, rate_, template_;
    bool to_original_ = false, to_sender_ = false;
    Switch copy_, merge_, keep_definitions_;
    Borrowable objects_;
};

bool has_selection(const RerouteTemplate& chosen);
bool has_destination(const RerouteTemplate& chosen);
/// Throws Error (usage) if it selects nothing.
RerouteRequest request_for(std::string queue, const RerouteTemplate& chosen);

/// The options that make these choices, as a shell would take them.
std::string option_words(const RerouteTemplate& chosen);
/// The line for a runbook.
std::string run_line(const Manager& manager, std::string_view queue, const RerouteTemplate& chosen);

}  // namespace qm::cli

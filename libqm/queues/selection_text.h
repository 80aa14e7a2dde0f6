#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "libqm/queues/selection.h"

// A selection as the options that make it, for audit entries, runbook lines and dumps.

namespace qm {

/// "--reason" and "2085". A flag has no value.
struct OptionText {
    std::string name;
    std::optional<std::string> value;

    /// "--reason=2085". Bytes that MQSC would not keep are written as in a URL: %0a.
    [[nodiscard]] std::string encode() const;
    static OptionText decode(std::string_view text);
};

/// It leaves out a range, and a command's own tests. With more than `max_ids` ids, or none, it gives `--id
/// -`.
std::vector<OptionText> selection_options(const Selection& selection, std::size_t max_ids = 20);
/// Adds one option to the selection, and returns false if it is none of a selection's. Throws Error (usage).
bool add_selection_option(Selection& selection, std::string_view name, const std::string& value);

/// The options as a shell would take them.
std::string shell_words(const std::vector<OptionText>& options);
/// Those of the selection, or "--all".
std::string to_string(const Selection& selection);

}  // namespace qm

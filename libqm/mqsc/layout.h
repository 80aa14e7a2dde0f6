#pragma once

#include <string>

#include "libqm/mqsc/result.h"
#include "libqm/mqsc/settings.h"

// Results as the text that runmqsc prints. All of it is safe on a terminal, and ends in a newline.

namespace qm::mqsc {

/// The statement's lines behind its number.
std::string echo_text(const Statement& statement);
std::string reply_text(const Reply& reply);
/// IBM's layout. With --idempotent or --dry-run, it ends with what changed.
std::string result_text(const Result& result, const Settings& settings);
/// The closing lines.
std::string totals_text(const Totals& totals, const Settings& settings);

}  // namespace qm::mqsc

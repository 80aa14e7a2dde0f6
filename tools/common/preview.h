#pragma once

#include <string>
#include <string_view>

#include "libqm/base/reason.h"
#include "storage/model/descriptor.h"
#include "storage/model/time.h"
#include "tools/common/table.h"

// The cells that tables of messages share.

namespace qm::cli {

/// The start of a body or another long text, cut between characters.
std::string preview(std::string_view text);
/// How long ago it was, and never less than 0.
Duration age_of(Time time);
/// That as text. Empty for a time that is not set.
std::string age_text(Time time);

/// These have brief forms for a narrow terminal. A time is shown to the second.
Table::Cell id_cell(const MessageId& id);
Table::Cell reason_cell(Reason reason, Colour colour = Colour::red);
Table::Cell time_cell(Time time);

}  // namespace qm::cli

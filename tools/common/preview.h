#pragma once

#include <string>
#include <string_view>

#include "storage/model/time.h"

// The cells that tables of messages share.

namespace qm::cli {

/// The start of a body or another long text, cut between characters.
std::string preview(std::string_view text);
/// How long ago it was, and never less than 0.
Duration age_of(Time time);

}  // namespace qm::cli

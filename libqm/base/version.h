#pragma once

#include <string_view>

namespace qm {

/// The release of qmkit, such as "0.1.0".
std::string_view version();
/// Its date, as YYYY-MM-DD.
std::string_view release_date();

}  // namespace qm

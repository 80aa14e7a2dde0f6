#pragma once

#include <string_view>

namespace qm {

/// The release of qmkit, such as "0.1.0".
std::string_view version();

}  // namespace qm

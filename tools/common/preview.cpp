#include "tools/common/preview.h"

#include <algorithm>

#include "libqm/base/clock.h"
#include "libqm/base/excerpt.h"

namespace qm::cli {

std::string preview(std::string_view text) {
    return excerpt(text, 60);
}

Duration age_of(Time time) {
    return std::max(current_time() - time, Duration{0});
}

}  // namespace qm::cli

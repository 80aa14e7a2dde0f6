#include "libqm/base/version.h"

namespace qm {

std::string_view version() {
    return QMKIT_VERSION;
}

std::string_view release_date() {
    return "2027-01-02";
}

}  // namespace qm

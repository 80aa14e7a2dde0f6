#include "libqm/base/version.h"

namespace qm {

std::string_view version() {
    return QMKIT_VERSION;
}

}  // namespace qm

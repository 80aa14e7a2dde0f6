#include "libqm/state/stored_error.h"

#include "libqm/base/excerpt.h"
#include "libqm/queues/limits.h"

namespace qm {

StoredError StoredError::of(const Error& error) {
    // Half a command must not be offered as a cure. Without one, the reason's usual cure is shown.
    return {error.reason(), excerpt(error.what(), longest_detail),
            error.cure().size() <= longest_detail ? error.cure() : "",
            error.reason() == Reason::none ? error.exit() : Exit::refused};
}

}  // namespace qm

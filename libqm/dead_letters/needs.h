#pragma once

#include <string_view>

#include "libqm/manager/manager.h"
#include "storage/model/descriptor.h"

// For changes that take more than one right. Each throws one Error (2035) that names all that are missing.
// `queue` is as for `dead_letter_queue`.

namespace qm {

void require_rights_to_edit(Manager& manager, std::string_view queue);
void require_rights_to_retry(Manager& manager, std::string_view queue, const Address& to);

}  // namespace qm

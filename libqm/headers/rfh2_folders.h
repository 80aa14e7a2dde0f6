#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "storage/model/descriptor.h"

// The folders of an MQRFH2: nested XML elements, with text only in the innermost, whose attribute `dt` gives
// its type. The property app.order.id is <app><order><id dt='i4'>7</id></order></app>.

namespace qm::ibm {

/// Adds the folder's properties. A value that is not of its type is kept as text. Returns false if the folder
/// is malformed, or would make more properties than a message may have. Clears `is_plain` if an element has
/// an attribute that no property can keep.
bool read_folder(std::string_view xml, std::vector<Property>& properties, bool& is_plain);
/// The folders that hold the properties, in the order that JMS writes them. A name with no dot goes into usr.
/// A property that XML cannot hold is left out.
std::vector<std::string> write_folders(std::span<const Property> properties);

}  // namespace qm::ibm

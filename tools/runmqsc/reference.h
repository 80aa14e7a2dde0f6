#pragma once

namespace qm::cli {

/// Prints the attribute table as the page docs/attributes.md.
void print_attribute_reference();

}  // namespace qm::cli

#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "libqm/objects/object.h"
#include "libqm/pcf/parameter.h"

// An object's attributes under IBM's selectors, for MQINQ and MQSET. Nothing here checks rights.

namespace qm {
class Manager;
class Transaction;
}  // namespace qm

namespace qm::pcf {

/// The room that a string takes in MQINQ and MQSET, or 0 for an integer. Nothing if no object of the class
/// has the selector.
std::optional<std::size_t> selector_length(ObjectClass object_class, std::int32_t selector);

/// The present value, with each string at exactly its `selector_length`. Nothing if the type lacks it.
std::optional<Parameter> inquire(Transaction& tx, const Object& object, std::int32_t selector);

/// MQSET: changes a queue in one commit, wholly or not at all. Throws Error: 2067 for a selector that MQSET
/// does not take or the queue's type lacks, the selector's own reason for a bad value, and 2052 if the queue
/// is gone.
void set_attributes(Manager& manager, std::string_view queue, std::span<const Parameter> values);

}  // namespace qm::pcf

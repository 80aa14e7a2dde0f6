#pragma once

#include "libqm/objects/object.h"

namespace qm {

class Transaction;

/// Defines a local queue from a model, and returns its name. A final * in `pattern` stands for 16 hex digits.
/// The queue stays until it is deleted, even from a TEMPDYN model: its messages would be lost otherwise.
/// Only a `TemporaryQueue` asks for another DEFTYPE.
/// Throws Error (2100) if the name is taken.
std::string create_dynamic_queue(Transaction& tx, const Object& model, std::string_view pattern,
                                 std::string_view type = "PERMDYN");

}  // namespace qm

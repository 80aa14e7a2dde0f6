#pragma once

#include <string>
#include <vector>

#include "libqm/objects/object.h"

namespace qm {

class Transaction;

/// Defines a local queue from a model, and returns its name. A final * in `pattern` stands for 16 hex digits.
/// The queue stays until it is deleted, even from a TEMPDYN model: its messages would be lost otherwise.
/// Only a `TemporaryQueue` asks for another DEFTYPE.
/// Throws Error (2100) if the name is taken.
std::string create_dynamic_queue(Transaction& tx, const Object& model, std::string_view pattern,
                                 std::string_view type = "PERMDYN");

/// Notes the users in whose name a dynamic queue was made. The note goes with the queue.
void note_creators(Transaction& tx, const std::string& queue, const std::vector<std::string>& users);
bool is_creator(Transaction& tx, const std::string& queue, const std::string& user);
void forget_creators(Transaction& tx, const std::string& queue);

}  // namespace qm

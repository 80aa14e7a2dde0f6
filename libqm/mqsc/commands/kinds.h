#pragma once

#include <vector>

#include "libqm/mqsc/amq.h"
#include "libqm/objects/types.h"

// How MQSC speaks of each class of object.

namespace qm::mqsc {

struct Wording {
    /// The field in which DISPLAY shows the name.
    std::string_view name_field;
    Amq created;
    Amq changed;
    Amq deleted;
    Amq displayed;
};
Wording wording_of(ObjectClass object_class);

/// The types that a command's keyword covers: one for QLOCAL, several for QUEUE or CHANNEL.
std::vector<const TypeInfo*> types_called(std::string_view keyword);
/// The field that shows which of its class's types an object is.
std::string_view type_field(const TypeInfo& info);
/// ALL, and then the word of each type of a class that has several, separated by blanks.
std::string_view type_words(ObjectClass object_class);

}  // namespace qm::mqsc

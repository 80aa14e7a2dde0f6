#pragma once

#include <span>
#include <string_view>

#include "libqm/objects/object.h"

namespace qm {

/// How MQSC and the manual name a type of object.
struct TypeInfo {
    ObjectType type;
    ObjectClass object_class;
    /// The word after DEFINE: QLOCAL, CHANNEL.
    std::string_view keyword;
    /// The parameter that tells apart the types of one keyword, if there are several: CHLTYPE.
    std::string_view selector;
    /// The type's own word: QLOCAL, SDR.
    std::string_view word;
    /// The SYSTEM object from which DEFINE takes the attributes that it is not given.
    std::string_view pattern;
    /// The attributes that a DEFINE without LIKE must give, separated by blanks.
    std::string_view required;
};

/// Every type, in the order of `ObjectType`.
std::span<const TypeInfo> object_types();
const TypeInfo& type_info(ObjectType type);
/// Whether objects of the type are only stored and shown, as they mean nothing without a network or a server.
bool is_inert(ObjectType type);
/// "queue", "channel": for messages.
std::string_view noun(ObjectClass object_class);
/// Throws Error (2152) unless an object of the class may have this name.
void check_object_name(ObjectClass object_class, std::string_view name);

}  // namespace qm

#pragma once

#include "libqm/mqsc/arguments.h"

namespace qm::mqsc {

/// Takes and drops the attributes that IBM MQ has only on z/OS or Windows, so that a dump from there loads.
void take_foreign_attributes(Arguments& arguments, ObjectClass object_class);

}  // namespace qm::mqsc

#pragma once

#include <span>
#include <string>
#include <vector>

#include "libqm/mqi/arguments.h"
#include "libqm/objects/object.h"
#include "storage/model/batch.h"

namespace qm::mqi {

/// A message as a program sees it.
struct Presented {
    /// Of version 2.
    MQMD descriptor;
    /// The headers and the body.
    std::string data;
    /// Those that go into the program's message handle.
    std::vector<Property> properties;
    /// Why it has not been converted as the program asked.
    Warning warning = MQRC_NONE;
};

/// Joins the segments, converts the body, and puts the properties where the options and the queue's PROPCTL
/// want them. `wanted` is the MQMD that the program passed.
Presented present(std::span<const storage::Batch> segments, const MQMD& wanted, const MQGMO& options,
                  std::string_view property_control, Time now);

}  // namespace qm::mqi

#pragma once

#include "libqm/messages/put.h"
#include "tools/common/sample.h"

// How the sample programs take messages in and show them.

namespace qm::cli {

/// Puts each line of the sample's input, and runs the channels.
void put_sample_input(Sample& sample, Manager& manager, Putter& putter);
/// "message <BODY>"
void print_sample_message(const Message& message);

}  // namespace qm::cli

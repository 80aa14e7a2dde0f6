#pragma once

#include <string>
#include <vector>

#include "libqm/transport/status.h"
#include "tools/common/table.h"

// The table of channels, which qmstat and qmchannel share.

namespace qm::cli {

std::vector<Table::Column> channel_columns(bool with_manager);
std::vector<Table::Cell> channel_row(const std::string& manager, const ChannelStatus& channel,
                                     bool with_manager);

}  // namespace qm::cli

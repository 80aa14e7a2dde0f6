#pragma once

#include <optional>
#include <string>
#include <vector>

#include "libqm/manager/manager.h"

// Client connections. They open no socket: a channel's CONNAME leads to a manager of the home, or nowhere.
namespace qm::mqi {

struct ClientChannel {
    std::string name;
    std::string connection;
    /// 0 is no limit.
    std::size_t max_length = 4 << 20;
};

/// The channels to try for a manager's name: that of MQSERVER, or else those of a JSON channel table, at
/// `url` or where the environment says. Nothing if neither is set.
std::optional<std::vector<ClientChannel>> configured_channels(const std::string& manager, std::string url);

/// The manager that a CONNAME means. `wanted`'s own map of CONNAMEs counts too. Refuses with 2538.
std::string manager_at(const Home& home, const std::string& connection, const std::string& wanted);

}  // namespace qm::mqi

#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// This copy of qmkit, in the terms in which scripts ask about an installation of IBM MQ.

namespace qm {

inline constexpr std::string_view installation_name = "qmkit";
/// The release of IBM MQ whose commands qmkit follows, and its command level.
inline constexpr std::string_view ibm_version = "9.3.0.0";
inline constexpr std::string_view ibm_command_level = "930";

/// The folder with IBM's layout: bin, samp/bin and so on.
std::filesystem::path installation_path();
std::string host_name();
/// The first line of runmqsc and its like. Scripts drop it by the word "Copyright".
std::string banner();

}  // namespace qm

#pragma once

#include <string>

#include "libqm/base/inserts.h"
#include "libqm/manager/home.h"
#include "libqm/mqsc/settings.h"

namespace qm::cli {

inline constexpr int mqsc_command_failed = 10;
inline constexpr int mqsc_not_run = 20;

struct MqscOptions {
    std::string manager;
    std::string file = "-";
    std::string user;
    std::string wait;
    bool no_echo = false;
    bool as_client = false;
    bool json = false;
    Inserts inserts;
    mqsc::Settings settings;
};

/// Reads the script, runs it and prints the results. Returns the exit status.
int run_mqsc(const MqscOptions& options);
/// The same on a manager of a scratch home, telling only of the commands that fail.
int rehearse_mqsc(const Home& scratch, const MqscOptions& options);

}  // namespace qm::cli

#include "tools/crtmqm/initial_settings.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "tools/common/input.h"

namespace qm::cli {
namespace {

std::string_view ini_trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

void set_cluster_key(AutoCluster& cluster, std::string_view key, std::string_view value) {
    if (key == "CLUSTERNAME") cluster.name = value;
    for (std::size_t index = 0; index < cluster.repositories.size(); ++index) {
        if (key == fmt::format("REPOSITORY{}NAME", index + 1)) cluster.repositories.at(index).manager = value;
        if (key == fmt::format("REPOSITORY{}CONNAME", index + 1))
            cluster.repositories.at(index).connection = value;
    }
}

}  // namespace

InitialSettings read_initial_settings(const std::vector<std::filesystem::path>& files) {
    InitialSettings settings;
    for (const auto& file : files) {
        LineReader lines{Input{file}};
        std::string stanza;
        while (const auto whole = lines.next()) {
            const std::string_view line = ini_trimmed(*whole);
            if (line.find('\r') != std::string_view::npos)
                throw Error{Exit::usage,
                            fmt::format("{}: carriage returns alone end the lines", lines.place()),
                            R"(Convert the file first: tr '\r' '\n')"};
            if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
            const std::size_t equals = line.find('=');
            if (equals == std::string_view::npos && line.ends_with(':')) {
                stanza = line.substr(0, line.size() - 1);
                continue;
            }
            if (equals == std::string_view::npos || stanza.empty())
                throw Error{Exit::usage, fmt::format("{} is not KEY=VALUE within a stanza", lines.place())};
            const std::string key = to_upper(ini_trimmed(line.substr(0, equals)));
            const std::string_view value = ini_trimmed(line.substr(equals + 1));
            if (to_upper(stanza) == "VARIABLES") {
                settings.inserts[key] = value;
            } else if (to_upper(stanza) == "AUTOCLUSTER") {
                set_cluster_key(settings.cluster, key, value);
            } else {
                settings.unused.insert(stanza);
            }
        }
    }
    return settings;
}

}  // namespace qm::cli

#include "libqm/mqi/client.h"

#include <cstdlib>

#include "libqm/base/json.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/mqi/arguments.h"
#include "libqm/transport/neighbours.h"
#include "storage/files/file.h"

namespace qm::mqi {
namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::string text_at(const rapidjson::Value& object, const char* pointer) {
    return std::string{json_text_at(object, pointer).value_or("")};
}

ClientChannel channel_from(const rapidjson::Value& entry) {
    ClientChannel channel{text_at(entry, "/name")};
    if (const auto most = parse_integer(text_at(entry, "/general/maximumMessageLength")); most && *most >= 0)
        channel.max_length = static_cast<std::size_t>(*most);
    const rapidjson::Value* addresses = rapidjson::Pointer{"/clientConnection/connection"}.Get(entry);
    if (addresses == nullptr || !addresses->IsArray()) return channel;
    for (const rapidjson::Value& address : addresses->GetArray())
        channel.connection +=
            fmt::format("{}{}({})", channel.connection.empty() ? "" : ",", text_at(address, "/host"),
                        parse_integer(text_at(address, "/port")).value_or(Endpoint::default_port));
    return channel;
}

std::vector<ClientChannel> read_channel_table(const std::string& path, std::string_view manager) {
    const auto file = storage::read_file(path);
    if (!file) refuse(MQRC_CCDT_URL_ERROR, fmt::format("there is no channel table {}", path));
    std::string_view text = *file;
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    const rapidjson::Document table = parse_json(text);
    const rapidjson::Value* entries = rapidjson::Pointer{"/channel"}.Get(table);
    if (entries == nullptr || !entries->IsArray())
        refuse(MQRC_CCDT_URL_ERROR, fmt::format("{} is not a channel table in JSON", path),
               "qmkit does not read the binary form. Write the table as JSON, or set MQSERVER.");
    if (manager.starts_with('*')) manager.remove_prefix(1);
    std::vector<ClientChannel> channels;
    for (const rapidjson::Value& entry : entries->GetArray())
        if (text_at(entry, "/clientConnection/queueManager") == manager)
            channels.push_back(channel_from(entry));
    if (channels.empty())
        refuse(MQRC_Q_MGR_NAME_ERROR, fmt::format("{} has no channel for queue manager '{}'", path, manager));
    return channels;
}

}  // namespace

std::optional<std::vector<ClientChannel>> configured_channels(const std::string& manager, std::string url) {
    if (const std::string server = variable("MQSERVER"); !server.empty() && url.empty()) {
        // A channel's name may have slashes too.
        const std::size_t protocol = to_upper(server).rfind("/TCP/");
        if (protocol == std::string::npos)
            refuse(MQRC_Q_MGR_NAME_ERROR, fmt::format("MQSERVER is '{}'", server),
                   "Give CHANNEL/TCP/host(port).");
        return {{{server.substr(0, protocol), server.substr(protocol + 5), 0}}};
    }
    if (url.empty()) url = variable("MQCCDTURL");
    if (const std::string folder = variable("MQCHLLIB"), name = variable("MQCHLTAB");
        url.empty() && !(folder + name).empty())
        url = (folder.empty() ? "/var/mqm" : folder) + '/' + (name.empty() ? "AMQCLCHL.TAB" : name);
    if (url.empty()) return std::nullopt;
    if (url.starts_with("file:")) url.erase(0, url.starts_with("file://") ? 7 : 5);
    if (url.find("://") != std::string::npos)
        refuse(MQRC_CCDT_URL_ERROR, "a channel table must be a local file", "Give a file:// URL.");
    return read_channel_table(url, manager);
}

std::string manager_at(const Home& home, const std::string& connection, const std::string& wanted) {
    Neighbours neighbours{home};
    for (const Endpoint& endpoint : parse_connection(connection))
        if (const auto name =
                neighbours.name_for(home.has(wanted) ? &neighbours.open(wanted) : nullptr, endpoint);
            name && home.has(*name))
            return *name;
    refuse(MQRC_HOST_NOT_AVAILABLE,
           fmt::format("'{}' means no manager of QM_HOME {}", connection, home.path().native()),
           fmt::format("Say which manager it means: qmchannel map {} QMGR",
                       shell_quoted(printable(connection))));
}

}  // namespace qm::mqi

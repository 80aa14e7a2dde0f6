#include "tools/qmrelay/settings.h"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <netinet/in.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "libqm/base/error.h"
#include "libqm/base/option_values.h"
#include "tools/common/input.h"

namespace qm::cli {
namespace {

constexpr std::size_t longest_secret = 64 << 10;
constexpr std::size_t longest_stream_name = 32;

void add_server_urls(std::vector<std::string>& servers, std::string_view list) {
    if (list.find('@') != std::string_view::npos)
        throw Error{Exit::usage, "a server's URL holds a user, a password or a token, which others could see",
                    "Give them with --creds, --user and --password-file, or --token-file."};
    constexpr std::string_view separators = ", \t\r\n";
    for (std::size_t start = 0; (start = list.find_first_not_of(separators)) != std::string_view::npos;) {
        list.remove_prefix(start);
        const std::string_view url = list.substr(0, list.find_first_of(separators));
        if (url.find("://") != std::string_view::npos && !url.starts_with("nats://") &&
            !url.starts_with("tls://"))
            throw Error{Exit::usage, fmt::format("{} is not the URL of a NATS server", url),
                        "Write nats://HOST:PORT or tls://HOST:PORT."};
        servers.emplace_back(url);
        list.remove_prefix(url.size());
    }
}

/// Goes by the URL's text alone, as what a name resolves to can change before the connection is made.
bool is_loopback_url(std::string_view url) {
    if (const auto scheme = url.find("://"); scheme != std::string_view::npos) url.remove_prefix(scheme + 3);
    const std::string host{url.ends_with(']') ? url : url.substr(0, url.rfind(':'))};
    if (host.starts_with('[') && host.ends_with(']')) {
        in6_addr address{};
        return ::inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &address) == 1 &&
               IN6_IS_ADDR_LOOPBACK(&address);
    }
    in_addr address{};
    return host == "localhost" ||
           (::inet_pton(AF_INET, host.c_str(), &address) == 1 && host.starts_with("127."));
}

bool is_stream_name(std::string_view name) {
    return name.size() <= longest_stream_name && std::ranges::all_of(name, [](unsigned char c) {
               return std::isalnum(c) != 0 || c == '_' || c == '-';
           });
}

}  // namespace

void RelaySettings::add_to(Command& command) {
    const auto file = [&](const char* names, std::string& path, const char* help) -> Option& {
        return command.option(names, "FILE", path, help).completes(Completion::file);
    };
    command.option(
        "-s,--server", "URL", [this](const std::string& list) { add_server_urls(servers, list); },
        "nats://HOST:PORT or tls://HOST:PORT. Give several with commas, or repeat it (default: NATS_URL)");

    command.group("Logging in");
    exclusive({&file("--creds", credentials_file, "A NATS credentials file: a user JWT and its seed"),
               &command.option("--user", "NAME", user, "A user name, with --password-file"),
               &file("--token-file", token_file, "Its first line is a token")});
    file("--password-file", password_file, "Its first line is the user's password");
    file("--tls-ca", ca_file, "Require TLS, and trust these certificates as well as the system's");
    file("--tls-cert", certificate_file, "Require TLS, and show this client certificate");
    file("--tls-key", key_file, "The client certificate's private key");
    command.flag("--allow-cleartext", allow_cleartext,
                 "Send a password or token to another host even without TLS");

    command.group("The stream");
    command.option("--stream", "NAME", stream,
                   "The same on all hosts that exchange messages (default: QMKIT)");
    command.option(
        "--replicas", "N",
        [this](const std::string& text) { replicas = parse_number("--replicas", text, 1, 5); },
        "Copies, if the stream must be created (default: 3, or 1 on a single server)");
    command.option(
        "--stream-size", "MIB",
        [this](const std::string& text) {
            stream_mebibytes = parse_number("--stream-size", text, 1, 1 << 30);
        },
        "The most that it holds, if it must be created (default: 1024)");
}

void RelaySettings::complete() {
    if (const char* list = std::getenv("NATS_URL"); servers.empty() && list != nullptr)
        add_server_urls(servers, list);
    if (servers.empty())
        throw Error{Exit::usage, "no NATS server was named", "Give --server, or set NATS_URL."};
    if (!is_stream_name(stream))
        throw Error{Exit::usage, fmt::format("--stream {} is not a valid name", stream),
                    fmt::format("Use up to {} letters, digits, _ and -.", longest_stream_name)};
    if (user.empty() != password_file.empty())
        throw Error{Exit::usage, "--user and --password-file go together", "Give both."};
    if (certificate_file.empty() != key_file.empty())
        throw Error{Exit::usage, "--tls-cert and --tls-key go together", "Give both."};
    for (const std::string& path :
         {credentials_file, password_file, token_file, ca_file, certificate_file, key_file})
        if (!path.empty() && (path == "-" || !Input{path}.size()))
            throw Error{Exit::usage, fmt::format("{} is not a regular file", path),
                        "It is read again for each connection, so it cannot be a pipe."};
}

bool RelaySettings::wants_tls() const {
    return !ca_file.empty() || !certificate_file.empty() ||
           std::ranges::any_of(servers, [](const std::string& url) { return url.starts_with("tls://"); });
}

bool RelaySettings::secret_needs_tls() const {
    const bool has_secret = !password_file.empty() || !token_file.empty();
    return has_secret && !allow_cleartext && !std::ranges::all_of(servers, is_loopback_url);
}

std::string read_secret(const std::string& path) {
    LineReader lines{Input{path}};
    lines.limit(longest_secret);
    const auto line = lines.next();
    if (!line || line->empty())
        throw Error{Exit::refused, fmt::format("the first line of {} is empty", path),
                    "Put the secret there."};
    return std::string{*line};
}

Credentials read_credentials(const std::string& path) {
    LineReader lines{Input{path}};
    lines.limit(longest_secret);
    Credentials credentials;
    std::string* block = nullptr;
    for (std::size_t bytes = 0; const auto line = lines.next();) {
        bytes += line->size() + 1;
        if (bytes > longest_secret)
            throw Error{Exit::refused,
                        fmt::format("{} is longer than the limit of {} bytes", path, longest_secret),
                        "Give a NATS credentials file."};
        const auto holds = [&](std::string_view part) { return line->find(part) != std::string_view::npos; };
        if (holds("---BEGIN ")) {
            block = holds("JWT") ? &credentials.jwt : &credentials.seed;
        } else if (holds("---END ")) {
            block = nullptr;
        } else if (block != nullptr) {
            std::ranges::copy_if(*line, std::back_inserter(*block),
                                 [](unsigned char c) { return std::isspace(c) == 0; });
        }
    }
    if (credentials.jwt.empty() || credentials.seed.empty())
        throw Error{Exit::refused, fmt::format("{} is not a NATS credentials file", path),
                    "It must hold a user JWT and a seed, each between its BEGIN and END lines."};
    return credentials;
}

}  // namespace qm::cli

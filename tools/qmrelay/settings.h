#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/common/command.h"

namespace qm::cli {

/// Where the broker is, and how to log in. Secrets are only ever named by their files.
struct RelaySettings {
    /// Adds the options that fill this in. It must outlive the parse.
    void add_to(Command& command);
    /// Takes the servers from the environment if none was given, and checks all that can be checked without
    /// one. Throws Error.
    void complete();
    [[nodiscard]] bool wants_tls() const;
    /// Whether a password or a token may leave this host, and so must not be sent without TLS.
    [[nodiscard]] bool secret_needs_tls() const;

    std::vector<std::string> servers;
    std::string credentials_file, user, password_file, token_file;
    std::string ca_file, certificate_file, key_file;
    bool allow_cleartext = false;

    std::string stream = "QMKIT";
    /// 0 is three on a cluster, and one on a single server.
    std::int64_t replicas = 0;
    std::int64_t stream_mebibytes = 1024;
};

struct Credentials {
    std::string jwt;
    std::string seed;
};

// These throw Error, which never quotes the file's content.

/// The first line of a file.
std::string read_secret(const std::string& path);
/// A NATS credentials file. The client library's own reader fails on one that was saved with CRLF.
Credentials read_credentials(const std::string& path);

}  // namespace qm::cli

#include "tools/qmrelay/broker.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>

#include "libqm/base/text.h"

namespace qm::cli {
namespace {

using namespace std::chrono_literals;

/// After this, what nobody has fetched is dropped. Its sender still has it.
constexpr std::chrono::nanoseconds longest_stay = 7 * 24h;
/// After this, what was delivered to a relay that died is delivered again.
constexpr std::chrono::nanoseconds redelivery_delay = 5s;
/// How long a link may take to carry what is on it. The largest piece takes 17 s at 256 kbit/s.
constexpr std::chrono::seconds link_patience = 30s;

constexpr std::int64_t in_ms(std::chrono::milliseconds duration) {
    return duration.count();
}

/// The library's words for a call that has just failed, less the place in its source that they start with.
std::string nats_cause(natsStatus status) {
    natsStatus last = NATS_OK;
    const char* text = nats_GetLastError(&last);
    std::string_view cause = text != nullptr && last == status ? text : "";
    if (const auto end = cause.find("): "); cause.starts_with('(') && end != std::string_view::npos)
        cause.remove_prefix(end + 3);
    return printable(cause.empty() ? natsStatus_GetText(status) : cause);
}

void check_option(natsStatus status) {
    if (status != NATS_OK)
        throw Error{Exit::refused, fmt::format("cannot set up the connection: {}", nats_cause(status)),
                    "Check the URLs, and that the TLS files are in PEM format."};
}

natsStatus give_jwt(char** jwt, char** /*error*/, void* credentials) {
    *jwt = ::strdup(static_cast<const Credentials*>(credentials)->jwt.c_str());
    return *jwt != nullptr ? NATS_OK : NATS_NO_MEMORY;
}

natsStatus sign_nonce(char** /*error*/, unsigned char** signature, int* length, const char* nonce,
                      void* credentials) {
    return nats_Sign(static_cast<const Credentials*>(credentials)->seed.c_str(), nonce, signature, length);
}

/// `credentials` is filled in, and must last until the connection is made.
void set_login(natsOptions* options, const RelaySettings& settings, Credentials& credentials) {
    if (!settings.credentials_file.empty()) {
        credentials = read_credentials(settings.credentials_file);
        check_option(natsOptions_SetUserCredentialsCallbacks(options, give_jwt, &credentials, sign_nonce,
                                                             &credentials));
    }
    if (!settings.user.empty())
        check_option(natsOptions_SetUserInfo(options, settings.user.c_str(),
                                             read_secret(settings.password_file).c_str()));
    if (!settings.token_file.empty())
        check_option(natsOptions_SetToken(options, read_secret(settings.token_file).c_str()));
    if (settings.wants_tls() || settings.secret_needs_tls())
        check_option(natsOptions_SetSecure(options, true));
    if (!settings.ca_file.empty())
        check_option(natsOptions_LoadCATrustedCertificates(options, settings.ca_file.c_str()));
    if (!settings.certificate_file.empty())
        check_option(natsOptions_LoadCertificatesChain(options, settings.certificate_file.c_str(),
                                                       settings.key_file.c_str()));
}

/// Any other kind of stream would keep what is delivered, drop what is not, or fill with resent packets.
void check_stream(const jsStreamConfig& config, const std::string& subjects) {
    const bool fits = config.Retention == js_WorkQueuePolicy && config.Discard == js_DiscardNew &&
                      config.MaxMsgsPerSubject == 1 && !config.DiscardNewPerSubject && !config.NoAck &&
                      config.SubjectsLen == 1 && config.Subjects[0] == subjects;
    if (fits) return;
    throw Error{Exit::refused,
                fmt::format("the stream for {} exists, and is not set up for a relay", subjects),
                "Name another with --stream, or give it that one subject, work-queue retention, discard new, "
                "and one message for each subject."};
}

}  // namespace

std::string_view BrokerMessage::payload() const {
    return {natsMsg_GetData(message_.get()), static_cast<std::size_t>(natsMsg_GetDataLength(message_.get()))};
}

std::string BrokerMessage::reply() const {
    const char* subject = natsMsg_GetReply(message_.get());
    return subject != nullptr ? subject : "";
}

std::string_view BrokerMessage::header(const char* name) const {
    const char* value = nullptr;
    return natsMsgHeader_Get(message_.get(), name, &value) == NATS_OK && value != nullptr ? value : "";
}

Broker::Broker(const RelaySettings& settings) : settings_(settings) {
    connect();

    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = in_ms(patience);
    jsCtx* jetstream = nullptr;
    check(natsConnection_JetStream(&jetstream, connection_.get(), &options), "use JetStream");
    jetstream_.reset(jetstream);

    natsInbox* inbox = nullptr;
    check(natsInbox_Create(&inbox), "subscribe");
    inbox_ = NatsOwned<natsInbox, natsInbox_Destroy>{inbox}.get();
    natsSubscription* answers = nullptr;
    check(natsConnection_SubscribeSync(&answers, connection_.get(), (inbox_ + ".*").c_str()), "subscribe");
    answers_.reset(answers);

    // A relay's two connections must not both create the stream.
    static std::mutex creating;
    const std::scoped_lock lock{creating};
    StreamInfo info = find_stream();
    if (!info) info = create_stream();
    const jsStreamConfig& config = *info->Config;
    check_stream(config, stream() + ".>");
    std::int64_t largest = natsConnection_GetMaxPayload(connection_.get());
    if (config.MaxMsgSize > 0) largest = std::min<std::int64_t>(largest, config.MaxMsgSize);
    if (config.MaxBytes > 0) largest = std::min(largest, config.MaxBytes / 8);
    largest_payload_ = static_cast<std::uint64_t>(std::max<std::int64_t>(largest, 0));
}

void Broker::connect() {
    natsOptions* options = nullptr;
    check_option(natsOptions_Create(&options));
    const NatsOwned<natsOptions, natsOptions_Destroy> owned{options};
    std::vector<const char*> urls;
    for (const std::string& url : settings_.servers) urls.push_back(url.c_str());
    check_option(natsOptions_SetServers(options, urls.data(), static_cast<int>(urls.size())));
    check_option(natsOptions_SetName(options, "qmrelay"));
    check_option(natsOptions_SetAllowReconnect(options, false));
    check_option(natsOptions_SetIgnoreDiscoveredServers(options, true));
    check_option(natsOptions_SetFailRequestsOnDisconnect(options, true));
    check_option(natsOptions_SetSendAsap(options, true));
    check_option(natsOptions_SetTimeout(options, in_ms(patience)));
    check_option(natsOptions_SetPingInterval(options, in_ms(link_patience / 2)));
    check_option(natsOptions_SetWriteDeadline(options, in_ms(link_patience)));
    // The library would print these itself. `failure` and `check_permitted` report them.
    check_option(natsOptions_SetErrorHandler(
        options, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr));
    Credentials credentials;
    set_login(options, settings_, credentials);

    natsConnection* connection = nullptr;
    const natsStatus status = natsConnection_Connect(&connection, options);
    connection_.reset(connection);
    if (status != NATS_OK) {
        const std::string what =
            fmt::format("cannot connect to {}: {}", fmt::join(settings_.servers, ", "), nats_cause(status));
        if (status == NATS_SECURE_CONNECTION_WANTED && !settings_.wants_tls())
            throw Error{Exit::refused,
                        fmt::format("the password or token was not sent to {}, as there is no TLS to hide it",
                                    fmt::join(settings_.servers, ", ")),
                        "Give the servers TLS, or log in with --creds. On a network that you trust, add "
                        "--allow-cleartext."};
        if (status == NATS_CONNECTION_AUTH_FAILED)
            throw Error{Exit::not_authorised, what,
                        "Check --creds, --user and --password-file, or --token-file."};
        throw Error{Exit::try_later, what,
                    "Check that a server is running there. With TLS, a private issuer needs --tls-ca, and a "
                    "server that verifies clients --tls-cert. Messages wait."};
    }
    std::array<char, 512> url{};
    check(natsConnection_GetConnectedUrl(connection, url.data(), url.size()), "connect");
    server_ = url.data();
}

Broker::StreamInfo Broker::find_stream(const char* listed_subject) const {
    jsOptions options;
    jsOptions_Init(&options);
    options.Stream.Info.SubjectsFilter = listed_subject;
    jsStreamInfo* info = nullptr;
    const natsStatus status = js_GetStreamInfo(&info, jetstream_.get(), stream().c_str(), &options, nullptr);
    StreamInfo owned{info};
    if (status == NATS_NOT_FOUND) return nullptr;
    const std::string action = fmt::format("look up stream {}", stream());
    check(status, action);
    if (info->Config == nullptr) throw failure(action, "the answer lacks its settings");
    return owned;
}

Broker::StreamInfo Broker::create_stream() const {
    const std::string subjects = stream() + ".>";
    const char* subject_list = subjects.c_str();
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = stream().c_str();
    config.Description = "Sealed qmkit packets on their way between hosts";
    config.Subjects = &subject_list;
    config.SubjectsLen = 1;
    config.Storage = js_FileStorage;
    config.Retention = js_WorkQueuePolicy;
    config.Discard = js_DiscardNew;
    config.MaxMsgsPerSubject = 1;
    config.MaxBytes = settings_.stream_mebibytes << 20;
    config.MaxAge = longest_stay.count();
    config.Replicas = settings_.replicas > 0 ? settings_.replicas : 3;

    jsErrCode code{};
    natsStatus status = js_AddStream(nullptr, jetstream_.get(), &config, nullptr, &code);
    if (code == JSStreamReplicasNotSupportedErr && settings_.replicas == 0) {
        config.Replicas = 1;
        status = js_AddStream(nullptr, jetstream_.get(), &config, nullptr, &code);
    }
    const std::string action = fmt::format("create stream {}", stream());
    if (status != NATS_OK && code != JSStreamNameExistErr)
        throw Error{Exit::try_later, failure(action, nats_cause(status)).what(),
                    "Check that the servers can meet --replicas and --stream-size, or have an administrator "
                    "create it as man qmrelay says."};
    StreamInfo info = find_stream();
    if (!info) throw failure(action, "it is not ready yet");
    return info;
}

/// A server refuses what would overfill the stream, but when the stream is nearly full some versions drop
/// older messages instead, and replicas can disagree. So a tenth is kept free.
std::uint64_t Broker::room() const {
    const StreamInfo info = find_stream();
    if (!info) throw failure("send", fmt::format("stream {} is gone", stream()));
    if (info->Config->MaxBytes <= 0) return UINT64_MAX;
    const auto limit = static_cast<std::uint64_t>(info->Config->MaxBytes) / 10 * 9;
    return limit - std::min(limit, info->State.Bytes);
}

bool Broker::holds(const std::string& subject) const {
    const StreamInfo info = find_stream(subject.c_str());
    return info && info->State.Subjects != nullptr && info->State.Subjects->Count > 0;
}

void Broker::provide_consumer(std::string_view manager) const {
    const std::string name = subject_token(manager);
    jsConsumerInfo* info = nullptr;
    natsStatus status =
        js_GetConsumerInfo(&info, jetstream_.get(), stream().c_str(), name.c_str(), nullptr, nullptr);
    const std::uint64_t delivered = status == NATS_OK ? info->Delivered.Stream : 0;
    jsConsumerInfo_Destroy(info);
    // A server that crashes can number the stream anew, and the consumer would then pass over all that comes.
    const StreamInfo now = delivered > 0 ? find_stream() : nullptr;
    const bool is_ahead = now && delivered > now->State.LastSeq;
    if (is_ahead)
        check(js_DeleteConsumer(jetstream_.get(), stream().c_str(), name.c_str(), nullptr, nullptr),
              fmt::format("replace the consumer for {}, which is ahead of the stream", manager));
    if (is_ahead || status == NATS_NOT_FOUND) {
        const std::string filter = fmt::format("{}.{}.>", stream(), name);
        jsConsumerConfig config;
        jsConsumerConfig_Init(&config);
        config.Durable = name.c_str();
        config.FilterSubject = filter.c_str();
        config.DeliverPolicy = js_DeliverAll;
        config.AckPolicy = js_AckExplicit;
        config.AckWait = redelivery_delay.count();
        status = js_AddConsumer(nullptr, jetstream_.get(), stream().c_str(), &config, nullptr, nullptr);
    }
    check(status, fmt::format("set up the consumer for {}", manager));
}

void Broker::ask(const std::string& subject, std::string_view payload, std::string_view tag) const {
    check(natsConnection_PublishRequest(connection_.get(), subject.c_str(),
                                        fmt::format("{}.{}", inbox_, tag).c_str(), payload.data(),
                                        static_cast<int>(payload.size())),
          "publish");
}

void Broker::acknowledge(const BrokerMessage& message) const {
    check(natsConnection_PublishString(connection_.get(), message.reply().c_str(), "+ACK"), "acknowledge");
}

std::optional<BrokerMessage> Broker::next(std::chrono::milliseconds wait) const {
    natsMsg* message = nullptr;
    const natsStatus status = natsSubscription_NextMsg(&message, answers_.get(), wait.count());
    if (status == NATS_TIMEOUT) return std::nullopt;
    check(status, fmt::format("use stream {}", stream()));
    return BrokerMessage{message};
}

std::optional<BrokerMessage> Broker::next_overdue() const {
    flush();
    return next(1s);
}

void Broker::flush() const {
    const natsStatus status = natsConnection_FlushTimeout(connection_.get(), in_ms(link_patience));
    check_permitted();
    if (status == NATS_TIMEOUT)
        throw Error{
            Exit::try_later, fmt::format("{} has not answered for {} s", server_, link_patience.count()),
            "Check that the server is running, and that the link to it carries 256 kbit/s. Messages wait."};
    check(status, "publish");
}

void Broker::check_permitted() const {
    const char* objection = nullptr;
    if (natsConnection_GetLastError(connection_.get(), &objection) != NATS_NOT_PERMITTED) return;
    if (to_upper(objection).find("\"$JS.ACK.") == std::string::npos)
        throw failure(fmt::format("use stream {}", stream()), "a request was refused");
    // The subject is left out, as it differs for each piece, and each new trouble is logged.
    throw AcknowledgementRefused{
        Exit::not_authorised,
        fmt::format("{} refuses the relay's acknowledgements, so what it fetches stays in stream {}", server_,
                    stream()),
        fmt::format(R"(Let the NATS user publish to "$JS.ACK.{0}.>" and "$JS.ACK.*.*.{0}.>".)", stream())};
}

void Broker::check_connected() const {
    if (natsConnection_IsClosed(connection_.get())) throw failure("send", "the connection is lost");
}

Error Broker::failure(std::string_view action, std::string_view cause) const {
    std::string what = fmt::format("cannot {} on {}: {}", action, server_, cause);
    const char* objection = nullptr;
    if (natsConnection_GetLastError(connection_.get(), &objection) == NATS_NOT_PERMITTED)
        return {Exit::not_authorised, fmt::format("{} ({})", what, printable(objection)),
                "Give the NATS user the permissions in docs/relay.md."};
    if (natsConnection_IsClosed(connection_.get()))
        return {Exit::try_later, what,
                "Check the link, and the server's log for why it ended the connection. Messages wait."};
    return {Exit::try_later, what,
            "Check that JetStream is enabled, and that most of the servers are running. Messages wait."};
}

void Broker::check(natsStatus status, std::string_view action) const {
    if (status != NATS_OK) throw failure(action, nats_cause(status));
}

std::string subject_token(std::string_view manager) {
    std::string token{manager};
    std::ranges::replace(token, '.', '-');
    std::ranges::replace(token, '/', '=');
    std::ranges::replace(token, '%', '+');
    return token;
}

}  // namespace qm::cli

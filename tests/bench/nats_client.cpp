// The benchmark's JetStream client: nats_bench_client URL JOB [ARGUMENT]. It works on the stream Q.
//
//   create REPLICAS   makes the stream anew, and prints the name of the server that leads it
//   consume           gives it a consumer, for get
//   count             prints how many messages it holds
//   put               publishes each line of standard input asynchronously, and awaits the acknowledgements
//   put-one BODY      publishes one message
//   get COUNT         prints that many messages, and acknowledges them

#include <nats/nats.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

constexpr const char* stream = "Q";
constexpr const char* subject = "q";
constexpr const char* consumer = "reader";
constexpr int patience_ms = 60'000;
constexpr int most_unacknowledged = 16'384;
constexpr long fetch_size = 10'000;

[[noreturn]] void give_up(const char* cause) {
    std::fprintf(stderr, "nats_bench_client: %s\n", cause != nullptr ? cause : "a request failed");
    std::_Exit(1);
}

void require(natsStatus status) {
    if (status != NATS_OK) give_up(nats_GetLastError(nullptr));
}

/// Limits retention, which removes nothing that is read, is the cheapest.
void create(jsCtx* js, long replicas) {
    js_DeleteStream(js, stream, nullptr, nullptr);
    const char* subjects = subject;
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = stream;
    config.Subjects = &subjects;
    config.SubjectsLen = 1;
    config.Storage = js_FileStorage;
    config.Replicas = replicas;
    require(js_AddStream(nullptr, js, &config, nullptr, nullptr));
}

/// One acknowledgement covers a whole fetch.
void create_consumer(jsCtx* js) {
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    config.Durable = consumer;
    config.AckPolicy = js_AckAll;
    config.MaxAckPending = 4 * fetch_size;
    require(js_AddConsumer(nullptr, js, stream, &config, nullptr, nullptr));
}

void count(jsCtx* js) {
    jsStreamInfo* info = nullptr;
    require(js_GetStreamInfo(&info, js, stream, nullptr, nullptr));
    std::puts(std::to_string(info->State.Msgs).c_str());
    jsStreamInfo_Destroy(info);
}

void put(jsCtx* js) {
    char* line = nullptr;
    std::size_t capacity = 0;
    for (ssize_t length = 0; (length = ::getline(&line, &capacity, stdin)) > 0;)
        require(js_PublishAsync(js, subject, line, static_cast<int>(length - 1), nullptr));
    std::free(line);
    jsPubOptions options;
    jsPubOptions_Init(&options);
    options.MaxWait = patience_ms;
    require(js_PublishAsyncComplete(js, &options));
}

void get(jsCtx* js, long wanted) {
    jsSubOptions options;
    jsSubOptions_Init(&options);
    options.Stream = stream;
    options.Consumer = consumer;
    natsSubscription* source = nullptr;
    require(js_PullSubscribe(&source, js, subject, consumer, nullptr, &options, nullptr));
    while (wanted > 0) {
        natsMsgList list{};
        const auto batch = static_cast<int>(std::min(wanted, fetch_size));
        require(natsSubscription_Fetch(&list, source, batch, patience_ms, nullptr));
        for (int index = 0; index < list.Count; ++index) {
            const natsMsg* message = list.Msgs[index];
            std::fwrite(natsMsg_GetData(message), 1, static_cast<std::size_t>(natsMsg_GetDataLength(message)),
                        stdout);
            std::putchar('\n');
        }
        wanted -= list.Count;
        natsMsg* last = list.Msgs[list.Count - 1];
        require(wanted > 0 ? natsMsg_Ack(last, nullptr) : natsMsg_AckSync(last, nullptr, nullptr));
        natsMsgList_Destroy(&list);
    }
}

jsCtx* connect_to(const char* url, bool in_bulk) {
    natsOptions* options = nullptr;
    require(natsOptions_Create(&options));
    require(natsOptions_SetURL(options, url));
    require(natsOptions_SetSendAsap(options, !in_bulk));
    natsConnection* connection = nullptr;
    require(natsConnection_Connect(&connection, options));
    jsOptions settings;
    jsOptions_Init(&settings);
    settings.PublishAsync.MaxPending = most_unacknowledged;
    settings.PublishAsync.StallWait = patience_ms;
    settings.PublishAsync.ErrHandler = [](jsCtx*, jsPubAckErr* error, void*) { give_up(error->ErrText); };
    jsCtx* js = nullptr;
    require(natsConnection_JetStream(&js, connection, &settings));
    return js;
}

void print_leader(jsCtx* js) {
    jsStreamInfo* info = nullptr;
    require(js_GetStreamInfo(&info, js, stream, nullptr, nullptr));
    if (info->Cluster != nullptr && info->Cluster->Leader != nullptr) std::puts(info->Cluster->Leader);
    jsStreamInfo_Destroy(info);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 3) give_up("usage: URL JOB [ARGUMENT]");
    const std::string_view job = argv[2];
    const std::string argument = argc > 3 ? argv[3] : "0";
    jsCtx* js = connect_to(argv[1], job == "put");
    if (job == "create") {
        create(js, std::stol(argument));
        print_leader(js);
    } else if (job == "consume") {
        create_consumer(js);
    } else if (job == "count") {
        count(js);
    } else if (job == "put") {
        put(js);
    } else if (job == "put-one") {
        require(js_Publish(nullptr, js, subject, argument.data(), static_cast<int>(argument.size()), nullptr,
                           nullptr));
    } else if (job == "get") {
        get(js, std::stol(argument));
    } else {
        give_up("no such job");
    }
    // The library's orderly shutdown would only add to its time.
    std::_Exit(std::fflush(stdout) == 0 ? 0 : 1);
}

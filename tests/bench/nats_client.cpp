// The benchmark's JetStream client: nats_bench_client URL STREAM JOB [ARGUMENT]...
//
//   create REPLICAS      makes the stream anew, and prints the name of the server that leads it
//   consume              gives it a consumer, for get
//   count                prints how many messages it holds
//   unread               prints how many of them the consumer has not acknowledged
//   put                  publishes each line of standard input asynchronously, and awaits the
//   acknowledgements put-one BODY         publishes one message get COUNT [TEXT]     reads that many
//   messages, prints those that hold the text, and acknowledges them all take COUNT [DOMAIN]  makes it anew,
//   has the server copy that many into it from the stream Q, and purges that

#include <nats/nats.h>

#include <algorithm>
#include <cstdint>
#include <string>

#include "tests/bench/client.h"

namespace {

constexpr const char* consumer = "reader";
constexpr int patience_ms = 60'000;
constexpr int max_unacknowledged = 16'384;
constexpr long fetch_size = 10'000;

void require(natsStatus status) {
    if (status != NATS_OK) bench::give_up(nats_GetLastError(nullptr));
}

/// Limits retention, which removes nothing that is read, is the cheapest. A stream's subject is its name.
jsStreamConfig file_stream(const char*& stream) {
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = stream;
    config.Subjects = &stream;
    config.SubjectsLen = 1;
    config.Storage = js_FileStorage;
    return config;
}

void create(jsCtx* js, const char* stream, long replicas) {
    js_DeleteStream(js, stream, nullptr, nullptr);
    jsStreamConfig config = file_stream(stream);
    config.Replicas = replicas;
    require(js_AddStream(nullptr, js, &config, nullptr, nullptr));
}

/// One acknowledgement covers a whole fetch.
void create_consumer(jsCtx* js, const char* stream) {
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    config.Durable = consumer;
    config.AckPolicy = js_AckAll;
    config.MaxAckPending = 4 * fetch_size;
    require(js_AddConsumer(nullptr, js, stream, &config, nullptr, nullptr));
}

std::uint64_t count(jsCtx* js, const char* stream) {
    jsStreamInfo* info = nullptr;
    require(js_GetStreamInfo(&info, js, stream, nullptr, nullptr));
    const std::uint64_t messages = info->State.Msgs;
    jsStreamInfo_Destroy(info);
    return messages;
}

std::uint64_t unread(jsCtx* js, const char* stream) {
    jsConsumerInfo* info = nullptr;
    require(js_GetConsumerInfo(&info, js, stream, consumer, nullptr, nullptr));
    const std::uint64_t messages = info->NumPending + static_cast<std::uint64_t>(info->NumAckPending);
    jsConsumerInfo_Destroy(info);
    return messages;
}

void take(jsCtx* js, const char* stream, std::uint64_t wanted, const std::string& domain) {
    const std::string prefix = domain.empty() ? "$JS.API" : "$JS." + domain + ".API";
    jsExternalStream external{prefix.c_str(), ""};
    jsStreamSource source;
    jsStreamSource_Init(&source);
    source.Name = "Q";
    if (!domain.empty()) source.External = &external;
    jsStreamSource* sources = &source;
    jsStreamConfig config = file_stream(stream);
    config.Sources = &sources;
    config.SourcesLen = 1;
    js_DeleteStream(js, stream, nullptr, nullptr);
    require(js_AddStream(nullptr, js, &config, nullptr, nullptr));
    for (const std::int64_t end = nats_Now() + 10L * patience_ms; count(js, stream) < wanted; nats_Sleep(5))
        if (nats_Now() > end) bench::give_up("the copy has stalled");
    jsOptions there;
    jsOptions_Init(&there);
    there.Prefix = prefix.c_str();
    require(js_PurgeStream(js, source.Name, &there, nullptr));
}

void put(jsCtx* js, const char* stream) {
    bench::for_each_input_line([&](std::string_view line) {
        require(js_PublishAsync(js, stream, line.data(), static_cast<int>(line.size()), nullptr));
    });
    jsPubOptions options;
    jsPubOptions_Init(&options);
    options.MaxWait = patience_ms;
    require(js_PublishAsyncComplete(js, &options));
}

void get(jsCtx* js, const char* stream, long wanted, std::string_view text) {
    jsSubOptions options;
    jsSubOptions_Init(&options);
    options.Stream = stream;
    options.Consumer = consumer;
    natsSubscription* source = nullptr;
    require(js_PullSubscribe(&source, js, ">", consumer, nullptr, &options, nullptr));
    while (wanted > 0) {
        natsMsgList list{};
        const auto batch = static_cast<int>(std::min(wanted, fetch_size));
        require(natsSubscription_Fetch(&list, source, batch, patience_ms, nullptr));
        for (int index = 0; index < list.Count; ++index) {
            const natsMsg* message = list.Msgs[index];
            bench::print_if_holds(
                {natsMsg_GetData(message), static_cast<std::size_t>(natsMsg_GetDataLength(message))}, text);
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
    settings.PublishAsync.MaxPending = max_unacknowledged;
    settings.PublishAsync.StallWait = patience_ms;
    settings.PublishAsync.ErrHandler = [](jsCtx*, jsPubAckErr* error, void*) {
        bench::give_up(error->ErrText);
    };
    jsCtx* js = nullptr;
    require(natsConnection_JetStream(&js, connection, &settings));
    return js;
}

void print_leader(jsCtx* js, const char* stream) {
    jsStreamInfo* info = nullptr;
    require(js_GetStreamInfo(&info, js, stream, nullptr, nullptr));
    if (info->Cluster != nullptr && info->Cluster->Leader != nullptr) std::puts(info->Cluster->Leader);
    jsStreamInfo_Destroy(info);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 4) bench::give_up("usage: URL STREAM JOB [ARGUMENT]...");
    const char* stream = argv[2];
    const std::string_view job = argv[3];
    const std::string argument = argc > 4 ? argv[4] : "0";
    const char* further = argc > 5 ? argv[5] : "";
    jsCtx* js = connect_to(argv[1], job == "put");
    if (job == "create") {
        create(js, stream, std::stol(argument));
        print_leader(js, stream);
    } else if (job == "consume") {
        create_consumer(js, stream);
    } else if (job == "count") {
        std::puts(std::to_string(count(js, stream)).c_str());
    } else if (job == "unread") {
        std::puts(std::to_string(unread(js, stream)).c_str());
    } else if (job == "put") {
        put(js, stream);
    } else if (job == "put-one") {
        require(js_Publish(nullptr, js, stream, argument.data(), static_cast<int>(argument.size()), nullptr,
                           nullptr));
    } else if (job == "get") {
        get(js, stream, std::stol(argument), further);
    } else if (job == "take") {
        take(js, stream, std::stoul(argument), further);
    } else {
        bench::give_up("no such job");
    }
    bench::leave();
}

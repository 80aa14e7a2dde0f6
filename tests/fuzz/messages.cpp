// The targets for messages that come in files.

#include "libqm/base/error.h"
#include "libqm/formats/converter.h"
#include "libqm/formats/dump_reader.h"
#include "libqm/formats/dump_writer.h"
#include "libqm/queues/limits.h"
#include "storage/codec.h"
#include "tests/fuzz/targets.h"
#include "tools/common/message_json_reader.h"

namespace qm::fuzz {
namespace {

constexpr Time fixed_time{std::chrono::seconds{1'700'000'000}};

ibm::DumpReader reader_of(std::string_view text) {
    std::vector<std::string_view> lines;
    for_each_line(text, [&](std::string_view line) { lines.push_back(line); });
    return {"input", [lines, next = std::size_t{0}]() mutable {
                return next < lines.size() ? std::optional{lines[next++]} : std::nullopt;
            }};
}

/// Whether the body could be taken for headers when it is loaded, as IBM MQ would take it.
bool may_hold_headers(const Descriptor& descriptor) {
    return descriptor.format.starts_with("MQDEAD") || descriptor.format.starts_with("MQXMIT");
}

void dump_and_load(const Message& message) {
    std::string text;
    const ibm::DumpStyle style{.data = static_cast<ibm::DumpStyle::Data>(message.body.size() % 3),
                               .text_column = message.body.size() % 2 == 0};
    ibm::DumpWriter writer{style, [&](std::string_view bytes) { text += bytes; }};
    writer.write_heading("B", "IN", fixed_time);
    writer.write(message, fixed_time);
    writer.flush();

    ibm::DumpReader reader = reader_of(text);
    const ibm::Decoded loaded = reader.next(fixed_time).value();
    require(loaded.descriptor.properties == message.descriptor.properties, "a dump keeps the properties");
    if (!may_hold_headers(message.descriptor))
        require(loaded.id == message.id && loaded.body == message.body, "a dump keeps the id and the body");
    require(!reader.next(fixed_time), "a message is dumped as one message");
}

std::optional<Message> read_json(cli::MessageJsonReader& reader, std::string& line) {
    try {
        return reader.read(line);
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace

void exercise(const Message& message) {
    try {
        check_descriptor(message.descriptor);
    } catch (const Error&) {
        return;
    }
    require(storage::decode<Descriptor>(storage::encode(message.descriptor)) == message.descriptor,
            "a store keeps the descriptor");
    dump_and_load(message);
    try {
        Converter{}.readable(message);
    } catch (const Error& error) {
        require(error.reason() != Reason::none, "a message that cannot be converted has a reason");
    }
}

void dump(std::string_view input) {
    ibm::DumpReader reader = reader_of(input);
    for (;;) {
        std::optional<ibm::Decoded> message;
        try {
            message = reader.next(fixed_time);
        } catch (const Error&) {
            return;
        }
        if (!message) return;
        exercise(message->view());
    }
}

void mq_headers(std::string_view input) {
    constexpr ibm::Field members{ibm::md::report.offset, ibm::md::size - ibm::md::report.offset};
    if (input.size() < members.size) return;
    ibm::Structure descriptor{"MD", 2, ibm::md::size};
    descriptor.set_bytes(members, input);
    if (descriptor.number(ibm::md::expiry) < 1) descriptor.set_number(ibm::md::expiry, -1);
    const std::string_view data = input.substr(members.size);

    const ibm::Decoded message = ibm::from_ibm(descriptor, data, fixed_time);
    const ibm::Message again = ibm::to_ibm(message.view(), fixed_time);
    require(again.descriptor == descriptor && again.headers + std::string{again.body} == data,
            "a message that is loaded and unloaded comes back byte for byte");
    exercise(message.view());
}

void message_json(std::string_view input) {
    std::optional<cli::MessageJsonReader> reader{std::in_place, MessageId{}, Descriptor{}};
    for_each_line(input, [&](std::string_view text) {
        std::string line{text};
        std::string copy{text};
        cli::MessageJsonReader fresh{{}, {}};
        const auto message = read_json(*reader, line);
        const auto alone = read_json(fresh, copy);
        require(message.has_value() == alone.has_value(), "a line is taken whatever came before it");
        if (!message || !alone) return static_cast<void>(reader.emplace(MessageId{}, Descriptor{}));
        require(message->id == alone->id && message->descriptor == alone->descriptor &&
                    message->body == alone->body,
                "a line means the same whatever came before it");
        exercise(*message);
    });
}

}  // namespace qm::fuzz

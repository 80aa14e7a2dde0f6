#include <doctest/doctest.h>

#include <random>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "libqm/formats/converter.h"
#include "libqm/formats/dump_reader.h"
#include "libqm/formats/dump_writer.h"
#include "libqm/headers/rfh2.h"

using namespace qm;
using namespace std::chrono_literals;

namespace {

const Time dump_time = parse_time("2030-01-31T09:30:00Z");

struct Held {
    MessageId id;
    Descriptor descriptor;
    std::string body;
    bool operator==(const Held&) const = default;
};

std::string dump_of(const std::vector<Held>& messages, const ibm::DumpStyle& style = {}) {
    std::string text;
    ibm::DumpWriter writer{style, [&](std::string_view bytes) { text += bytes; }};
    writer.write_heading("QM", "Q", dump_time);
    for (const Held& message : messages)
        writer.write({message.id, message.descriptor, message.body}, dump_time);
    writer.flush();
    return text;
}

/// The reader is given the lines in pieces of at least `piece` bytes.
std::vector<Held> load_dump(std::string_view text, std::size_t piece = 1000) {
    ibm::DumpReader reader{"test", [&]() -> std::optional<std::string_view> {
                               if (text.empty()) return std::nullopt;
                               const std::string_view lines =
                                   text.substr(0, text.find('\n', std::min(piece, text.size() - 1)));
                               text.remove_prefix(std::min(lines.size() + 1, text.size()));
                               return lines;
                           }};
    std::vector<Held> messages;
    while (const auto message = reader.next(dump_time))
        messages.push_back({message->id, message->descriptor, std::string(message->body)});
    return messages;
}

/// Makes messages whose every field is within what IBM's structures can hold.
class MessageMaker {
public:
    explicit MessageMaker(unsigned seed) : random_(seed) {}

    int below(int bound) { return static_cast<int>(random_() % static_cast<unsigned>(bound)); }
    std::string bytes(int size) {
        std::string made;
        while (std::ssize(made) < size) made += static_cast<char>(below(256));
        return made;
    }
    std::string text(int longest, std::string_view alphabet = "ABCxyz019._/%") {
        std::string made;
        for (int left = below(longest + 1); left > 0; --left) made += alphabet[random_() % alphabet.size()];
        return made;
    }
    MessageId id() { return parse_id(to_hex(bytes(24))); }
    Time time() { return dump_time - 10ms * below(1'000'000'000); }
    DeadLetter dead_letter() {
        return {below(3000), {text(48), text(48)}, time(), text(30), below(30), text(28)};
    }

    Held message() {
        Descriptor d{.priority = below(10), .persistence = below(2), .put_time = time(), .correl_id = id()};
        if (below(2) == 0) d.expires = dump_time + 100ms * (1 + below(100'000));
        d.format = below(2) == 0 ? "MQSTR" : text(8);
        d.ccsid = below(2000);
        d.encoding = below(1000);
        d.backout_count = below(5);
        d.reply_to = {text(48), text(48)};
        d.user = text(12);
        d.put_appl_name = text(28);
        d.report = below(1 << 30);
        d.accounting_token = bytes(below(32)) + "x";
        d.appl_identity_data = text(32);
        d.appl_origin_data = text(4);
        if (below(3) == 0) d.group_id = id();
        if (below(3) == 0) d.sequence_number = below(100);
        if (below(3) == 0) d.dead_letter = dead_letter();
        if (below(3) == 0) d.transmission = {{text(48), text(48)}, static_cast<std::uint32_t>(below(3))};
        if (below(5) == 0) d.earlier_failures = {dead_letter()};
        for (int left = below(6) - 3; left > 0; --left)
            d.properties.push_back({text(9) + "p", text(9, "<>&\" a\n\1")});
        return {id(), d, below(2) == 0 ? bytes(below(300)) : text(300, "abc \"~<*\n\r")};
    }

    /// A header of random bytes, with a sound id and version, that describes what follows as `next`.
    std::string header(bool dead_letter, std::string_view next) {
        const bool ebcdic = below(3) == 0;
        const auto in_charset = [&](std::string_view plain) {
            return ebcdic ? Transcoder{{}, {500}}(plain) : std::string(plain);
        };
        std::string made = bytes(dead_letter ? 172 : 428);
        made.replace(0, 4, in_charset(dead_letter ? "DLH " : "XQH "));
        made.replace(4, 4, std::string_view{below(2) == 0 ? "\0\0\0\1" : "\1\0\0\0", 4});
        return made.replace(dead_letter ? 116 : 136, 8, in_charset(next));
    }

private:
    std::mt19937 random_;
};

std::string load_error(const std::string& lines) {
    try {
        load_dump("* DMPMQMSG\n" + lines);
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace

TEST_CASE("a message survives a dump and a load, in every style") {
    using enum ibm::DumpStyle::Data;
    for (unsigned seed = 1; seed <= 60; ++seed) {
        CAPTURE(seed);
        MessageMaker maker{seed};
        std::vector<Held> messages(10);
        for (Held& message : messages) message = maker.message();
        const ibm::DumpStyle style{std::array{hex, strings, text}[seed % 3], 10U + seed % 40, seed % 2 == 0,
                                   seed % 4 < 2};
        const std::string dump = dump_of(messages, style);
        for (const std::size_t piece : {0U, 10 * seed, 1U << 20}) CHECK(load_dump(dump, piece) == messages);
        CHECK(dump_of(load_dump(dump), style) == dump);
    }
}

TEST_CASE("headers in any order, byte order and character set are written back byte for byte") {
    for (unsigned seed = 1; seed <= 300; ++seed) {
        CAPTURE(seed);
        MessageMaker maker{seed};
        const bool dead_letter_first = seed % 2 == 0;
        const bool both = seed % 3 == 0;
        const std::string_view second_format = dead_letter_first ? "MQXMIT  " : "MQDEAD  ";
        std::string data = maker.header(dead_letter_first, both ? second_format : "MQSTR   ");
        if (both) data += maker.header(!dead_letter_first, "MQSTR   ");
        data += "body";
        ibm::Structure outer = ibm::md::initial();
        outer.set_text(ibm::md::format, dead_letter_first ? "MQDEAD" : "MQXMIT");
        outer.set_id(ibm::md::message_id, maker.id());
        outer.set_number(ibm::md::encoding, 785);

        const ibm::Decoded loaded = ibm::from_ibm(outer, data, dump_time);
        CHECK(loaded.body == "body");
        CHECK(loaded.descriptor.format == "MQSTR");
        CHECK(loaded.descriptor.dead_letter.has_value() == (both || dead_letter_first));
        CHECK(loaded.descriptor.transmission.has_value() == (both || !dead_letter_first));
        const ibm::Message again = ibm::to_ibm(loaded.view(), dump_time);
        CHECK(again.descriptor == outer);
        CHECK(to_hex(again.headers + std::string(again.body)) == to_hex(data));
    }
}

TEST_CASE("a usual descriptor and header with any one byte changed are written back byte for byte") {
    MessageMaker maker{1};
    Descriptor usual{
        .priority = 1, .persistence = 1, .put_time = maker.time(), .dead_letter = maker.dead_letter()};
    const ibm::Message sound = ibm::to_ibm({maker.id(), usual, ""}, dump_time);
    CHECK(ibm::from_ibm(sound.descriptor, sound.headers, dump_time).descriptor.ibm_form.empty());
    for (std::size_t at = 8; at < ibm::md::size + sound.headers.size(); ++at) {
        for (const char byte : {'\0', ' ', '9', '\xff'}) {
            CAPTURE(at);
            if (at / 4 == ibm::md::expiry.offset / 4) continue;  // Few values are valid.
            ibm::Message odd = sound;
            at < ibm::md::size ? odd.descriptor.set_bytes({at, 1}, {&byte, 1})
                               : void(odd.headers[at - ibm::md::size] = byte);
            const ibm::Decoded loaded = ibm::from_ibm(odd.descriptor, odd.headers, dump_time);
            const ibm::Message again = ibm::to_ibm(loaded.view(), dump_time);
            CHECK(again.descriptor == odd.descriptor);
            CHECK(again.headers + std::string(again.body) == odd.headers);
        }
    }
}

TEST_CASE("a message has nothing of the one before but the lines that it repeats") {
    const auto messages = load_dump(
        "A PRI 5\nA PER 1\nA AID one\nX\n"
        "A PRI 5\nX\n"
        "A PRI 5\nA PER 1\nA AID one\nX\n"
        "N\nX\n");
    REQUIRE(messages.size() == 4);
    CHECK(messages[1] == load_dump("A PRI 5\nX\n").front());
    CHECK(messages[2] == messages[0]);
    CHECK(messages[3] == load_dump("* QLOAD\nN\nX\n").front());
    CHECK(load_error("A PRI 5\nA PER 1\nX\nA PER 1\nA PRI 5\nA PER 1\nX\n") ==
          "line 7 of test: PER is given twice");
    CHECK(load_error("A PRI 5\nA PER 1\nX\nA PRI 5\nA PER 1\n?\n").starts_with("line 7 of test: "));
}

TEST_CASE("a change to a loaded header is written in the header's own byte order") {
    ibm::Structure outer = ibm::md::initial();
    outer.set_text(ibm::md::format, "MQDEAD");
    std::string data = std::string("DLH \0\0\0\1\0\0\x08\x25OLD", 15) + std::string(157, ' ');
    ibm::Decoded loaded = ibm::from_ibm(outer, data, dump_time);
    REQUIRE(loaded.descriptor.dead_letter);
    CHECK(loaded.descriptor.dead_letter->reason == 2085);
    CHECK(loaded.descriptor.dead_letter->destination == Address{"OLD", ""});

    loaded.descriptor.dead_letter->reason = 2053;
    loaded.descriptor.dead_letter->destination.queue = "NEW";
    CHECK(ibm::to_ibm(loaded.view(), dump_time).headers == data.replace(11, 4, "\x05NEW"));
}

TEST_CASE("a header that is cut short stays in the body") {
    const auto messages = load_dump("* QLOAD\nA FMT MQDEAD\nX 444C482001000000\n");
    REQUIRE(messages.size() == 1);
    CHECK(!messages[0].descriptor.dead_letter);
    CHECK(messages[0].descriptor.format == "MQDEAD");
    CHECK(messages[0].body.size() == 8);
}

TEST_CASE("a line break in a field cannot add a line to a dump") {
    const auto messages = load_dump(dump_of({{{}, {.put_appl_name = "x\nX 41\nN"}, "b"}}));
    REQUIRE(messages.size() == 1);
    CHECK(messages[0].body == "b");
}

TEST_CASE("a carriage return in a T line is data only in a file with plain line feeds") {
    CHECK(load_dump("* QLOAD\nN\nT a\r\n").at(0).body == "a\r\n");
    CHECK(load_dump("* QLOAD\r\nN\r\nT a\r\nT\r\n").at(0).body == "a\n\n");
}

TEST_CASE("a malformed dump is refused with its line") {
    CHECK(load_error("A XYZ 1\nX 00\n") == "line 2 of test: 'A XYZ 1' names no field of a descriptor");
    CHECK(load_error("N\nX 123\n") == "line 3 of test: '123' is not pairs of hex digits");
    CHECK(load_error("N\nX 12ZZ34\n") == "line 3 of test: '12ZZ34' is not pairs of hex digits");
    CHECK(load_error("A PRI high\nX 00\n") == "line 2 of test: Priority cannot be 'high'");
    CHECK(load_error("A EXP 0\nX 00\n") == "line 2 of test: Expiry cannot be '0'");
    CHECK(load_error("A FMT NINELETTER\nX 00\n") == "line 2 of test: Format is longer than 8 bytes");
    CHECK(load_error("A PRI 1\n\nA PRI 2\nX 00\n") == "line 4 of test: PRI is given twice");
    CHECK(load_error("N\nS \"open\n") == "line 3 of test: the text has no closing quote");
    CHECK(load_error("X 00\n") == "line 2 of test: data comes before any descriptor");
    CHECK(load_error("N\nX 00\nA PRI 1\n") ==
          "line 4 of test: the message that starts on line 4 has no data");
    CHECK(load_error("* qmkit-extras 2 AAAA\nN\nX 00\n") == "line 2 of test: a newer qmkit wrote this line");
}

TEST_CASE("a damaged dump is loaded or refused, and never crashes the reader") {
    MessageMaker maker{7};
    const std::string sound =
        dump_of({maker.message(), maker.message(), maker.message()}, {ibm::DumpStyle::Data::text});
    int refused = 0;
    for (int round = 0; round < 1000; ++round) {
        std::string damaged = sound;
        damaged.replace(static_cast<std::size_t>(maker.below(static_cast<int>(sound.size()))),
                        static_cast<std::size_t>(maker.below(9)), maker.bytes(maker.below(3)));
        try {
            dump_of(load_dump(damaged));
        } catch (const Error& error) {
            ++refused;
            CHECK(std::string_view{error.what()}.starts_with("line "));
        }
    }
    CHECK(refused > 100);
}

TEST_CASE("text is converted by its CCSID and encoding") {
    Converter converter;
    const auto shown = [&](std::int32_t ccsid, std::int32_t encoding, std::string_view hex) {
        const Descriptor descriptor{.ccsid = ccsid, .encoding = encoding};
        return std::string(converter.readable({{}, descriptor, *from_hex(hex)}).body);
    };
    CHECK(shown(37, 785, "C88593939615C1") == "Hello\nA");
    CHECK(shown(1140, 785, "9F") == "€");
    CHECK(shown(819, 546, "636166E9") == "café");
    CHECK(shown(1200, 273, "006800E9") == "hé");
    CHECK(shown(1200, 546, "6800E900") == "hé");
    CHECK(shown(5348, 546, "8080808080808080808080") == "€€€€€€€€€€€");
    CHECK_THROWS_AS(shown(4242, 546, "00"), Error);
    CHECK_THROWS_AS(shown(1200, 273, "00"), Error);
}

TEST_CASE("an MQRFH2 becomes properties") {
    const auto big_endian = [](std::size_t number) {
        return std::string(3, '\0') + static_cast<char>(number);
    };
    const std::string usr = "<usr><a dt='i4'>1</a><b>x &lt;&#233;&#x41;</b><c xsi:nil='true'/></usr> ";
    const std::string jms = "<jms><Dst>queue:///Q</Dst></jms>";
    const std::string data = "RFH " + big_endian(2) + big_endian(44 + usr.size() + jms.size()) +
                             big_endian(1) + big_endian(37) + "MQSTR   " + big_endian(0) +
                             *from_hex("000004B8") + big_endian(usr.size()) + usr + big_endian(jms.size()) +
                             jms + "\xC8\x89";
    const Descriptor descriptor{.format = "MQHRF2"};
    Converter converter;
    const Message message = converter.readable({{}, descriptor, data});
    CHECK(message.body == "Hi");
    CHECK(message.descriptor.format == "MQSTR");
    CHECK(message.descriptor.properties == std::vector<Property>{{"a", "1", PropertyType::int32},
                                                                 {"b", "x <éA"},
                                                                 {"c", "", PropertyType::null},
                                                                 {"jms.Dst", "queue:///Q"}});
    for (std::size_t length = 0; length < data.size() - 2; ++length)
        CHECK(!ibm::read_rfh2(data.substr(0, length)));
}

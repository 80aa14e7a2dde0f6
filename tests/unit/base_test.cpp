#include <doctest/doctest.h>

#include <random>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "storage/failure.h"

namespace qm {

using namespace std::chrono_literals;

TEST_CASE("any bytes survive hex and base64, and are shown as plain UTF-8") {
    std::mt19937 random(1);
    for (std::size_t length = 0; length < 200; ++length) {
        std::string bytes(length, '\0');
        for (char& byte : bytes) byte = static_cast<char>(random());
        CHECK(from_hex(to_hex(bytes)) == bytes);
        CHECK(from_base64(to_base64(bytes)) == bytes);
        const auto shown = printable(bytes);
        CHECK(is_utf8(shown));
        CHECK(printable(shown) == shown);
    }
    CHECK(to_base64("foob") == "Zm9vYg==");
    CHECK(printable("é\x1b[0m\n\xff\xc2\x9b") == "é\\x1b[0m\\n\\xff\\u009b");
    for (const auto* bad : {"a", "abc", "0g", "00 "}) CHECK_FALSE(from_hex(bad));
    for (const auto* bad : {"Zm9vY", "Zm9v!", "Zg==Zg==", "!m9vYmFy", "Zm9vYm\xc6y"})
        CHECK_FALSE(from_base64(bad));
    CHECK(from_base64("Zm9vYm\r\nFyZg==\n") == "foobarf");
}

TEST_CASE("only hex digits are hex, wherever they stand") {
    for (const std::size_t size : {2, 30, 32, 50})
        for (std::size_t at = 0; at < size; ++at)
            for (int byte = 0; byte < 256; ++byte) {
                std::string text(size, '7');
                text[at] = static_cast<char>(byte);
                const auto bytes = from_hex(text);
                REQUIRE((bytes ? to_hex(*bytes) : "") == (std::isxdigit(byte) != 0 ? to_lower(text) : ""));
            }
}

TEST_CASE("an id is padded on the right") {
    CHECK(to_hex(parse_id("0AbC")) == "0abc" + std::string(44, '0'));
    CHECK(to_hex(parse_id("text:1")) == "31" + std::string(46, '0'));
    for (const char* fixed_width : {"0100", "1a00", "1798901200"}) CHECK_NOTHROW(parse_id(fixed_width));
    for (const char* bad : {"1", "100", "1000", "120000", "text:", "text:1234567890123456789012345"})
        CHECK_THROWS_AS(parse_id(bad), Error);
    for (const auto& bad : {std::string(), std::string("xy"), std::string(49, '1')})
        CHECK_THROWS_AS(parse_id(bad), Error);
}

TEST_CASE("durations are read and shown") {
    CHECK(parse_duration("500ms") == 500ms);
    CHECK(parse_duration("1.5h") == 90min);
    CHECK(parse_duration("1h30m") == 90min);
    CHECK(parse_duration("7") == 7s);
    for (const auto* bad : {"", "s", "-1s", "1h30", "1x", "1.2.3s", "inf", "1e9", "99999999999d", "1 s"})
        CHECK_THROWS_AS(parse_duration(bad), Error);
    CHECK(to_string(Duration(850ms)) == "850ms");
    CHECK(to_string(Duration(200s)) == "3m20s");
    CHECK(to_string(Duration(52h + 5min)) == "2d4h");
    CHECK(to_string(Duration(-1h)) == "-1h");
    CHECK(to_string(Duration::zero()) == "0s");
}

TEST_CASE("times are RFC 3339") {
    CHECK(parse_time("1970-01-02T00:00:00Z") == Time(24h));
    CHECK(to_string(parse_time("2024-02-29 01:00:00.123456789+05:30")) == "2024-02-28T19:30:00.123456Z");
    CHECK(to_string(parse_time("1969-12-31t23:59:59.5z")) == "1969-12-31T23:59:59.500000Z");
    for (const auto* bad : {"", "2023-02-29T00:00:00Z", "2024-01-01T00:00:00", "2024-01-01T00:00:00Zx",
                            "2024-01-01T00:00:00.Z", "2024-01-01T24:00:00Z"})
        CHECK_THROWS_AS(parse_time(bad), Error);
}

TEST_CASE("a near miss is found, and a far one is not") {
    const std::vector<std::string> names{"ORDERS", "ORDERS.IN", "A"};
    CHECK(nearest("orders", names) == "ORDERS");
    CHECK(nearest("ODRERS.IN", names) == "ORDERS.IN");
    CHECK_FALSE(nearest("PAYMENTS", names));
    CHECK_FALSE(nearest("B", names));
}

TEST_CASE("names stay text in files, MQSC and the shell") {
    for (const auto* name : {"..", "../A", "/", "A.b%_"}) {
        const auto file_name = to_file_name(name);
        CHECK(file_name.find('/') == std::string::npos);
        CHECK(file_name.front() != '.');
        CHECK(from_file_name(file_name) == name);
    }
    CHECK_FALSE(is_valid_name("A&B"));
    CHECK(mqsc_quoted("A.1") == "A.1");
    CHECK(mqsc_quoted("it's") == "'it''s'");
    CHECK(mqsc_line("QM1", "CLEAR QL('a')") == "echo \"CLEAR QL('a')\" | runmqsc QM1");
    CHECK(mqsc_line("a b", "DESCR('$x')") == "echo 'DESCR('\\''$x'\\'')' | runmqsc 'a b'");
}

TEST_CASE("reasons are found by number and by name") {
    for (const auto& info : reasons()) CHECK(parse_reason(info.name) == info.reason);
    CHECK(parse_reason("q_full") == Reason::q_full);
    CHECK(parse_reason("70000") == Reason{70000});
    CHECK_FALSE(parse_reason("4294969349"));
    CHECK(Error(Reason::q_full, "full").summary() == "full (2053 MQRC_Q_FULL)");
}

TEST_CASE("each storage failure has its exit status and a cure") {
    using enum storage::Failure::Kind;
    for (const auto& [kind, status] :
         {std::pair{io, 74}, {disk_full, 74}, {damaged, 74}, {newer_format, 65}, {busy, 75}, {denied, 77}}) {
        try {
            throw storage::Failure(kind, "cause");
        } catch (const std::exception&) {
            CHECK(static_cast<int>(current_error().exit()) == status);
            CHECK_FALSE(current_error().cure().empty());
        }
    }
}

}  // namespace qm

TEST_CASE("UTF-8 is checked wherever it starts in ASCII text") {
    for (std::size_t before = 0; before < 20; ++before) {
        const std::string plain(before, 'a');
        CHECK(qm::is_utf8(std::string{plain}.append("é").append(plain)));
        CHECK(!qm::is_utf8(std::string{plain}.append("\xC3").append(plain)));
    }
}

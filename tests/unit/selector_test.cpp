#include "libqm/selector/selector.h"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <memory>
#include <random>
#include <string>

#include "libqm/base/error.h"
#include "libqm/base/text.h"

using namespace qm;

namespace {

using Typing = Selector::Typing;

/// "true", "false" or "unknown", as a selector and its negation show it.
std::string verdict(const std::string& text, const Descriptor& descriptor, Typing typing = Typing::strict,
                    const MessageId& id = {}) {
    const Time now = parse_time("2030-01-31T09:30:00Z");
    const bool holds = Selector{text, typing}.matches(descriptor, id, now);
    const bool fails = Selector{"NOT (" + text + ")", typing}.matches(descriptor, id, now);
    REQUIRE_FALSE((holds && fails));
    return holds ? "true" : fails ? "false" : "unknown";
}

std::string mistake_in(const std::string& text) {
    try {
        const Selector selector{text, Typing::strict};
    } catch (const Error& error) {
        return error.what();
    }
    return "none";
}

/// Makes selectors that mean the same in SQL, as they never compare unlike types. The first letter of a
/// property's name gives its type. Brackets come at random, so precedence is put to the test too.
class SelectorMaker {
public:
    explicit SelectorMaker(unsigned seed) : random_(seed) {}

    std::string condition(int depth) {
        switch (below(depth > 0 ? 13 : 8)) {
            case 0: return pick({"b1", "b2", "TRUE", "false", "b1 = b2", "b2 <> TRUE"});
            case 1: return text() + pick({" = ", "<>"}) + text();
            case 2: return pick({"i1", "f2", "t1", "b1"}) + " IS" + maybe_not() + " NULL";
            case 3: return number(1) + maybe_not() + " BETWEEN " + number(1) + " AND " + number(1);
            case 4: return text() + maybe_not() + " IN (" + quoted(word()) + ", " + quoted(word()) + ")";
            case 5: return text() + maybe_not() + " LIKE " + pattern();
            case 6:
            case 7: return number(2) + pick({" = ", " <> ", "<", " <= ", " > ", ">="}) + number(2);
            case 8: return "NOT " + condition(depth - 1);
            case 9: return "(" + condition(depth - 1) + ")";
            default: return condition(depth - 1) + pick({" AND ", " or "}) + condition(depth - 1);
        }
    }

    /// Gives a message some of the properties, and returns the same as a row in SQL.
    std::string describe(Descriptor& descriptor) {
        std::string row;
        for (const std::string name : {"i1", "i2", "f1", "f2", "t1", "t2", "b1", "b2"}) {
            Property property{name, word()};
            if (name[0] == 'i') property = {name, whole(), PropertyType::int64};
            if (name[0] == 'f') property = {name, pick({"0.0", "-1.5", "2.0", "1e3"}), PropertyType::float64};
            if (name[0] == 'b') property = {name, pick({"true", "false"}), PropertyType::boolean};
            std::string value = name[0] == 't' ? quoted(property.value) : property.value;
            if (below(5) == 0) {
                property = {name, "", PropertyType::null};
                value = "NULL";
            }
            if (value != "NULL" || below(2) == 0) descriptor.properties.push_back(property);
            row += fmt::format("{}{} AS {}", row.empty() ? "" : ", ", value, name);
        }
        return row;
    }

private:
    unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
    std::string pick(std::initializer_list<const char*> choices) {
        return choices.begin()[below(choices.size())];
    }
    std::string maybe_not() { return pick({"", " NOT"}); }
    std::string whole() {
        return pick(
            {"0", "1", "2", "3", "7", "-1", "-4", "1000", "9223372036854775807", "-9223372036854775808"});
    }
    std::string text() { return below(3) == 0 ? quoted(word()) : pick({"t1", "t2"}); }

    std::string number(int depth) {
        switch (below(depth > 0 ? 7 : 3)) {
            case 0: return whole();
            case 1: return pick({"i1", "i2", "f1", "f2"});
            case 2: return pick({"i1", "2.", ".5", "1E3", "15e-1", "0x1F"});
            case 3: return pick({"- ", "+"}) + "(" + number(depth - 1) + " + 0)";
            default: return number(depth - 1) + pick({" + ", " - ", "*", " / "}) + number(depth - 1);
        }
    }

    std::string word() {
        std::string made;
        for (unsigned left = below(4); left > 0; --left)
            made += pick({"a", "a", "A", "é", "%", "_", "'", "\\"});
        return made;
    }

    std::string pattern() {
        const bool escapes = below(2) == 0;
        std::string made;
        for (unsigned left = below(5); left > 0; --left)
            made +=
                escapes && below(4) == 0 ? pick({"§%", "§_", "§§"}) : pick({"%", "%", "_", "a", "é", "\\"});
        return quoted(made) + (escapes ? " ESCAPE '§'" : "");
    }

    static std::string quoted(std::string_view plain) {
        std::string made = "'";
        for (const char character : plain) made.append(character == '\'' ? 2 : 1, character);
        return made + "'";
    }

    std::mt19937 random_;
};

class SqlJudge {
public:
    SqlJudge() {
        sqlite3* opened = nullptr;
        REQUIRE(sqlite3_open(":memory:", &opened) == SQLITE_OK);
        database_.reset(opened);
        ask("PRAGMA case_sensitive_like = ON");
    }

    std::string verdict(const std::string& condition, const std::string& row) {
        return ask(
            fmt::format("SELECT CASE ({}) WHEN 1 THEN 'true' WHEN 0 THEN 'false' ELSE 'unknown' END "
                        "FROM (SELECT {})",
                        condition, row));
    }

private:
    std::string ask(const std::string& sql) {
        std::string answer;
        const auto take = [](void* into, int /*columns*/, char** values, char** /*names*/) {
            *static_cast<std::string*>(into) = values[0];
            return 0;
        };
        REQUIRE_MESSAGE(sqlite3_exec(database_.get(), sql.c_str(), take, &answer, nullptr) == SQLITE_OK, sql);
        return answer;
    }

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
};

}  // namespace

TEST_CASE("a selector says what SQLite says") {
    SqlJudge judge;
    std::map<std::string, int> seen;
    for (unsigned seed = 0; seed < 5000; ++seed) {
        SelectorMaker maker{seed};
        const std::string condition = maker.condition(static_cast<int>(seed % 4));
        Descriptor descriptor;
        const std::string row = maker.describe(descriptor);
        const std::string expected = judge.verdict(condition, row);
        INFO(condition, " of ", row);
        REQUIRE(verdict(condition, descriptor) == expected);
        ++seen[expected];
    }
    for (const char* outcome : {"true", "false", "unknown"}) CHECK(seen[outcome] > 500);
}

TEST_CASE("a selector takes text for a number or a boolean only if it is loose") {
    const Descriptor message{.properties = {{"n", "100"},
                                            {"zip", "01234"},
                                            {"word", "nan"},
                                            {"flag", "True"},
                                            {"typed", "7", PropertyType::int8},
                                            {"nan", "NaN", PropertyType::float64}}};
    for (const char* text : {"n > 99", "n = 1e2", "n BETWEEN 9 AND 200", "n NOT BETWEEN 1 AND 2",
                             "n IN (1, 100)", "zip > n", "typed = '7'", "flag", "flag <> FALSE"}) {
        INFO(text);
        CHECK(verdict(text, message, Typing::strict) == "false");
        CHECK(verdict(text, message, Typing::loose) == "true");
    }
    CHECK(verdict("n + 1 = 101", message, Typing::strict) == "unknown");
    CHECK(verdict("n + 1 = 101", message, Typing::loose) == "true");
    for (const char* text :
         {"zip = '1234'", "word > 1", "word <> 1", "typed LIKE '7'", "nan = nan", "nan < 1"})
        CHECK_MESSAGE(verdict(text, message, Typing::loose) == "false", text);
}

TEST_CASE("a selector reads Java's literals, IBM's bytes, and a descriptor's fields") {
    Descriptor message{.priority = 4,
                       .persistence = 1,
                       .put_time = parse_time("2030-01-31T09:29:58.12Z"),
                       .expires = parse_time("2030-01-31T09:30:05Z"),
                       .correl_id = parse_id("0a1b"),
                       .backout_count = 2,
                       .reply_to = {"BACK", "QM1"},
                       .properties = {{"mcd.Type", "order"},
                                      {"order-id", "7", PropertyType::int32},
                                      {"usr.colour", "red"},
                                      {"größe", "2f1c", PropertyType::bytes}}};
    message.report = 768 + 64;
    message.publication.topic = "news/uk";
    for (const char* text : {"010 = 8 AND 57L = 0x39 AND 1.5f = 15e-1D AND 7 / 2 = 3",
                             "größe = \"0x2F1C\" AND größe = 0x\"2f1c\"",
                             "größe <> \"0x2F1C00\"",
                             "[order-id] = 7",
                             "colour = usr.colour",
                             "JMSType = 'order'",
                             "JMSPriority = 4 AND JMSDeliveryMode = 'PERSISTENT'",
                             "JMSRedelivered AND JMSXDeliveryCount = 3",
                             "JMSCorrelationID = 'ID:0A1B'",
                             "JMSMessageID IN ('ID:ff', 'ID:07')",
                             "JMSXGroupID IS NULL",
                             "JMSExpiration - JMSTimestamp = 6880",
                             "Root.MQMD.Expiry = 50",
                             "Root.MQMD.Format = 'MQSTR   '",
                             "Root.MQMD.CorrelId = \"0x0a1b\" AND Root.MQMD.MsgId = 0x070000000000000000",
                             "Root.MQMD.PutDate = '20300131' AND Root.MQMD.PutTime = '09295812'",
                             "JMS_IBM_MQMD_ReplyToQ = 'BACK'",
                             "MQTopicString LIKE 'news/%'",
                             "JMS_IBM_Report_COA = 768 AND JMS_IBM_Report_COD IS NULL",
                             "JMSDeliveryTime = JMSTimestamp",
                             "jmspriority IS NULL"})
        CHECK_MESSAGE(verdict(text, message, Typing::strict, parse_id("07")) == "true", text);
    CHECK(Selector{"a = 1 OR NOT JMSMessageID = 'x'", Typing::strict}.reads_id());
    CHECK_FALSE(Selector{"JMSCorrelationID = 'x'", Typing::strict}.reads_id());
}

TEST_CASE("a mistake in a selector is named, with its column") {
    const std::pair<const char*, const char*> mistakes[]{
        {"", "1 of the selector: expected a name or a value, not the end"},
        {"é = 1 b", "7 of the selector: expected AND, OR or the end, not b"},
        {"a = 'x", "5 of the selector: the closing ' is missing"},
        {"a == 1", "3 of the selector: '==' has no meaning"},
        {"a = \"x\"", "5 of the selector: double quotes are only for bytes, such as \"0x2f1c\""},
        {"a > '9'", "5 of the selector: expected a number, not text"},
        {"a + 1", "1 of the selector: expected a condition, not a number"},
        {"a = NULL", "5 of the selector: NULL is not a value"},
        {"a = 09", "5 of the selector: 09 is not a number, or is out of range"},
        {"a IN (b)", "7 of the selector: a list holds only literals"},
        {"(a", "3 of the selector: expected ), not the end"},
        {"a LIKE 'x!' ESCAPE '!'", "8 of the selector: the pattern ends with its escape character"},
        {"Root.MQMD.Priorty = 1", "1 of the selector: Root.MQMD.Priorty is not a field of a descriptor"},
    };
    for (const auto& [text, mistake] : mistakes) CHECK(mistake_in(text) == std::string{"column "} + mistake);
}

TEST_CASE("a selector is refused just past its limits") {
    const auto bracketed = [](std::size_t depth) {
        return std::string(depth, '(') + 'a' + std::string(depth, ')');
    };
    CHECK(mistake_in(bracketed(Selector::max_nesting)) == "none");
    CHECK(mistake_in(bracketed(Selector::max_nesting + 1)).ends_with("may nest at most 100 deep"));
    CHECK(mistake_in(std::string(5000, '-') + "a = 1").ends_with("may nest at most 100 deep"));

    std::string longest = "5117=1";
    while (longest.size() < Selector::max_length - 2) longest += "+1";
    CHECK(Selector{longest + "  ", Typing::strict}.matches({}, {}, {}));
    CHECK(mistake_in(longest + "   ").ends_with("may have at most 10240 bytes"));
}

#include "tools/common/command.h"

#include <doctest/doctest.h>

#include "libqm/base/error.h"
#include "tools/common/parser.h"

namespace qm::cli {
namespace {

using Words = std::vector<std::string>;

struct SampleCommand {
    Command command{"sample", "a command to parse for"};
    std::string queue, body, manager, pages, state;
    Words ids, rest;
    bool all = false, nul = false, circular = false;

    SampleCommand() {
        command.option("QUEUE", "", queue, "").required();
        command.option("REST", "", rest, "");
        command.option("--body", "TEXT", body, "");
        command.option("-m", "QMGR", manager, "");
        command.option("-lf", "N", pages, "");
        command.option("--state", "", state, "").one_of({"on", "off"});
        auto& id = command.option("--id", "HEX", ids, "");
        command.flag("-a,--all", all, "").excludes(id);
        command.flag("-0", nul, "");
        command.flag("-lc", circular, "");
        command.action([] { return 0; });
    }

    void parse(const Words& words) { CommandLine(command.definition(), words).apply(); }
};

std::string refusal_of(const Words& words) {
    try {
        SampleCommand().parse(words);
    } catch (const Error& error) {
        CHECK(error.exit() == Exit::usage);
        return error.what();
    }
    return "accepted";
}

}  // namespace

TEST_CASE_FIXTURE(SampleCommand, "IBM's option spellings, attached values and bundles are read") {
    parse({"-lc", "Q", "-lf", "16", "-mQM1", "-a0"});
    CHECK((circular && all && nul));
    CHECK(pages == "16");
    CHECK(manager == "QM1");
    CHECK(queue == "Q");
}

TEST_CASE("a value is taken exactly, whatever it looks like") {
    for (const std::string value :
         {"{}", "[a,b]", "[]", "%%", "++", "--", "--help", "-lc", "-", "a=", "\"x\"", " "}) {
        CAPTURE(value);
        SampleCommand sample;
        sample.parse({"--body", value, "--id", value, "--id=" + value, "Q", "--", value});
        CHECK(sample.body == value);
        CHECK(sample.ids == Words{value, value});
        CHECK(sample.rest == Words{value});
    }
}

TEST_CASE("bad usage is named") {
    CHECK(refusal_of({}) == "QUEUE is required");
    CHECK(refusal_of({""}) == "QUEUE is empty");
    CHECK(refusal_of({"--body=", "Q"}) == "--body is empty");
    CHECK(refusal_of({"Q", "--id", ""}) == "--id is empty");
    CHECK(refusal_of({"Q", "--body"}) == "--body needs a value");
    CHECK(refusal_of({"Q", "--bdoy", "x"}) == "unknown option --bdoy; did you mean --body?");
    CHECK(refusal_of({"Q", "-m", "A", "-m", "B"}) == "-m is given more than once");
    CHECK(refusal_of({"Q", "--state", "up"}) == "--state cannot be 'up'");
    CHECK(refusal_of({"Q", "--id", "1", "-a"}) == "--all cannot be used with --id");
    CHECK(refusal_of({"Q", "--all=false"}) != "accepted");
}

TEST_CASE("signed words are arguments, not options with attached values") {
    Command command("grant", "");
    Words users, rights;
    command.option("-p", "USER", users, "");
    command.option("RIGHT", "", rights, "").takes_signed_words();
    command.action([] { return 0; });
    CommandLine(command.definition(), Words{"+get", "-p", "app", "-put", "+inq"}).apply();
    CHECK(users == Words{"app"});
    CHECK(rights == Words{"+get", "-put", "+inq"});
}

TEST_CASE("a subcommand takes its parent's options on either side") {
    for (const auto& words : {Words{"-m", "list", "list", "list"}, Words{"list", "list", "-m", "list"}}) {
        Command command("tool", "");
        std::string manager, name;
        command.option("-m", "QMGR", manager, "");
        auto& list = command.subcommand("list", "").action([] { return 0; });
        list.option("NAME", "", name, "");
        const CommandLine line(command.definition(), words);
        line.apply();
        CHECK(line.command == &list.definition());
        CHECK(manager == "list");
        CHECK(name == "list");
        CHECK_THROWS_WITH(CommandLine(command.definition(), Words{"lsit"}).apply(),
                          "unknown subcommand 'lsit'; did you mean list?");
    }
}

}  // namespace qm::cli

#include <unistd.h>

#include <charconv>

#include "libqm/base/text.h"
#include "tools/common/command.h"
#include "tools/common/json.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

/// What `parse_reason` reads, or hex such as 0x825.
std::optional<Reason> parse_reason_or_hex(std::string_view text) {
    if (!to_upper(text).starts_with("0X")) return parse_reason(text);
    std::int32_t number = 0;
    const auto [end, error] = std::from_chars(text.begin() + 2, text.end(), number, 16);
    return error == std::errc{} && end == text.end() ? std::optional(Reason{number}) : std::nullopt;
}

struct ReasonQuery {
    std::string code;
    Reason first = reasons().front().reason;
    Reason last = reasons().back().reason;
    bool explain = false;
    bool json = false;

    [[nodiscard]] std::vector<ReasonInfo> matches() const {
        const auto wanted = parse_reason_or_hex(code);
        std::vector<ReasonInfo> found;
        for (const auto& info : reasons())
            if (code.empty() ? info.reason >= first && info.reason <= last : info.reason == wanted)
                found.push_back(info);
        return found;
    }

    void print(const ReasonInfo& info) const {
        const auto number = static_cast<std::int32_t>(info.reason);
        if (json) {
            JsonLine line;
            line.number("reason", number).text("reason_name", info.name).text("meaning", info.meaning);
            line.text("cure", info.cure).number("exit_status", status(info.exit)).print();
            return;
        }
        println("{0:>10}  0x{0:08x}  {1}", number, info.name);
        if (!explain || info.meaning.empty()) return;
        println("{:12}{}", "", info.meaning);
        if (!info.cure.empty()) println("{:12}{}", "", info.cure);
    }

    [[nodiscard]] int answer() const {
        const auto found = matches();
        if (!json) println("");
        for (const auto& info : found) print(info);
        if (!json) println("{}", found.empty() ? "No matching return codes\n" : "");
        return found.empty() ? 1 : 0;
    }
};

}  // namespace
}  // namespace qm::cli

int main(int argc, char** argv) {
    using namespace qm;
    using namespace qm::cli;
    ReasonQuery query;
    bool all = false;
    const auto bound = [](Reason& limit) {
        return [&limit](const std::string& text) {
            const auto reason = parse_reason_or_hex(text);
            if (!reason) throw Error(Exit::usage, fmt::format("'{}' is not a reason code", text));
            limit = *reason;
        };
    };

    Command command("mqrc", "explain a reason code");
    command
        .describe(
            "Prints the number and name of a reason or feedback code. On a terminal, or with --explain, it "
            "adds what the code means and the usual cure, for the codes that arise in qmkit. It does not "
            "look up AMQ message ids.")
        .example("Explain a reason", "mqrc --explain 2085")
        .example("Find a reason's number", "mqrc MQRC_Q_FULL")
        .example("List a range of reasons", "mqrc -f 2051 -l 2059")
        .exits(0, "Found.")
        .exits(1, "No code matches.")
        .exits(64, "Bad usage.");
    auto& code =
        command
            .option("CODE", "", query.code, "A number (2085 or 0x825) or a name, with or without its MQRC_.")
            .completes(Completion::reason);
    auto& named = command.option("-r", "CODE", query.code, "The same as CODE.")
                      .completes(Completion::reason)
                      .excludes(code);
    auto& first = command.option("-f", "CODE", bound(query.first), "List the codes from this one.")
                      .excludes(code)
                      .excludes(named);
    auto& last = command.option("-l", "CODE", bound(query.last), "List the codes up to this one.")
                     .excludes(code)
                     .excludes(named);
    command.flag("-R", all, "List every code, or those between -f and -l.").excludes(code).excludes(named);
    command.flag("--explain", query.explain, "Add the meaning and the cure.");
    command.flag("--json", query.json, "One JSON object for each code.");

    command.action([&] {
        if (query.code.empty() && !all && !first.given() && !last.given())
            throw Error(Exit::usage, "CODE is required",
                        "Give a number or a name, or -R to list every code.");
        query.explain = query.explain || isatty(STDOUT_FILENO) != 0;
        return query.answer();
    });
    return command.run(argc, argv);
}

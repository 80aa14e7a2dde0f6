// The entry points, and what the targets share. FUZZ_TARGET names the target.

#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <span>

#include "libqm/admin/life_cycle.h"
#include "libqm/base/text.h"
#include "libqm/mqsc/session.h"
#include "storage/files/file.h"
#include "tests/fuzz/targets.h"

namespace qm::fuzz {
namespace {

using Target = void (*)(std::string_view);

constexpr std::string_view definitions = R"(ALTER QMGR DEADQ(SYSTEM.DEAD.LETTER.QUEUE) REPOS(K)
DEFINE CHANNEL(TO.B) CHLTYPE(CLUSRCVR) CONNAME('B') CLUSTER(K)
DEFINE QLOCAL(IN)
DEFINE QLOCAL(SMALL) MAXDEPTH(1) MAXMSGL(4)
DEFINE QLOCAL(C) USAGE(XMITQ)
DEFINE TOPIC(NEWS) TOPICSTR('news')
DEFINE SUB(READER) TOPICSTR('news/#') DEST(IN)
DEFINE CHANNEL(A.B) CHLTYPE(RCVR))";

Target chosen_target() {
    const std::map<std::string_view, Target> targets{
        {"mqsc", mqsc_script},        {"rules", rules_table},
        {"values", values},           {"dump", dump},
        {"headers", mq_headers},      {"json", message_json},
        {"sealed", sealed_packet},    {"packet", opened_packet},
        {"store", stored_rows},       {"selector", selector_text},
        {"bulletin", cluster_update}, {"pcf", pcf_command},
        {"mqi", mqi_calls},           {"salvage", damaged_store}};
    const char* name = std::getenv("FUZZ_TARGET");
    require(name != nullptr && targets.contains(name), "FUZZ_TARGET names a folder of tests/fuzz/seeds");
    return targets.at(name);
}

}  // namespace

void define(Manager& manager, std::string_view commands) {
    mqsc::ScriptReader script;
    for_each_line(commands, [&](std::string_view line) { script.feed(line); });
    mqsc::Session session{&manager, {}};
    session.run(script.ready());
    require(!session.failure() && session.totals().failed + session.totals().syntax_errors == 0,
            fmt::format("these commands succeed: {}", commands));
}

Manager new_manager(const Home& home) {
    create_manager(home, "B", {});
    Manager made{home, "B"};
    define(made, definitions);
    return made;
}

void require(bool holds, std::string_view what) {
    if (holds) return;
    fmt::print(stderr, "it is not true that {}\n", printable(what));
    std::abort();
}

bool is_plain_text(std::string_view text) {
    std::string joined{text};
    std::erase_if(joined, [](char character) { return character == '\n' || character == '\t'; });
    return printable(joined) == joined;
}

const std::filesystem::path& scratch() {
    static const storage::DraftFolder folder{std::filesystem::temp_directory_path()};
    return folder.path();
}

Manager& manager() {
    static Manager shared = new_manager(Home{scratch() / "home"});
    return shared;
}

}  // namespace qm::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const auto target = qm::fuzz::chosen_target();
    target({data, size});
    return 0;
}

#ifndef QMKIT_LIBFUZZER
int main(int count, char** paths) {  // NOLINT(bugprone-exception-escape): that is how a target fails.
    for (const char* path : std::span{paths + 1, paths + count}) {
        fmt::print(stderr, "{}\n", path);
        const std::string input = qm::storage::read_file(path).value();
        LLVMFuzzerTestOneInput(input.data(), input.size());
    }
}
#endif

#include "tests/faults/world.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "libqm/admin/life_cycle.h"
#include "libqm/admin/upkeep.h"
#include "libqm/base/text.h"
#include "libqm/channels/forward.h"
#include "libqm/channels/rounds.h"
#include "libqm/messages/browse.h"
#include "libqm/messages/get.h"
#include "libqm/messages/put.h"
#include "libqm/mqsc/session.h"
#include "libqm/transport/peers.h"
#include "storage/files/file.h"

namespace qm::faults {

Numbers numbers(int first, int end) {
    Numbers all(end - first);
    std::iota(all.begin(), all.end(), first);
    return all;
}

std::string body_of(int number, std::size_t length) {
    if (length == 0) length = 20 + number * 337 % 900;
    std::string body = fmt::format("{}:{}:", number, length);
    body.resize(length, static_cast<char>('a' + number % 26));
    return body;
}

int number_of(std::string_view body) {
    const int number = static_cast<int>(parse_integer(body.substr(0, body.find(':'))).value_or(0));
    require(!body.empty() && body == body_of(number, body.size()), "a body is not as it was put");
    return number;
}

Numbers numbers_in(const Chunk& chunk) {
    Numbers found;
    chunk.for_each([&](const Message& message) { found.push_back(number_of(message.body)); });
    return found;
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::stoull(value) : otherwise;
}

void require(bool promise, std::string_view otherwise) {
    if (!promise) throw Violation{std::string{otherwise}};
}

World::World(std::uint64_t seed) : entropy_(seed) {
    storage::replace_system(this);
}

World::~World() {
    storage::replace_system(nullptr);
}

void World::randomize(std::span<std::uint8_t> bytes) {
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(entropy_());
}

Home World::home(std::string_view manager) const {
    return Home{folder() / (manager == "C" ? "far" : "near")};
}

void World::create(std::string_view manager) const {
    create_manager(home(manager), manager, {.attributes = {{"DEADQ", "DLQ"}}});
    mqsc(manager, "DEFINE QLOCAL(IN)\nDEFINE QLOCAL(DLQ)");
}

void World::connect(const std::string& from, const std::string& to) const {
    if (home(from).path() != home(to).path()) {
        Manager sender = open(from), receiver = open(to);
        trust(sender, {to, own_public_key(receiver)});
        trust(receiver, {from, own_public_key(sender)});
    }
    mqsc(to, fmt::format("DEFINE CHANNEL({}.{}) CHLTYPE(RCVR) MRRTY(0)", from, to));
    mqsc(from, fmt::format("DEFINE QLOCAL({1}) USAGE(XMITQ)\n"
                           "DEFINE CHANNEL({0}.{1}) CHLTYPE(SDR) CONNAME({1}) XMITQ({1})\n"
                           "START CHANNEL({0}.{1})",
                           from, to));
}

void World::form_cluster() const {
    for (const auto& [member, repository] : {std::pair{"A", "B"}, {"B", "A"}, {"C", "A"}})
        mqsc(member, fmt::format("DEFINE CHANNEL(TO.{0}) CHLTYPE(CLUSRCVR) CONNAME({0}) CLUSTER(K) MRRTY(0)\n"
                                 "DEFINE CHANNEL(TO.{1}) CHLTYPE(CLUSSDR) CONNAME({1}) CLUSTER(K)\n"
                                 "ALTER QLOCAL(IN) CLUSTER(K) CLWLUSEQ(ANY)\n"
                                 "DEFINE QALIAS(SPREAD) TARGET(IN) DEFBIND(NOTFIXED)",
                                 member, repository));
    for (const char* repository : {"A", "B"}) mqsc(repository, "ALTER QMGR REPOS(K)");
    settle();
}

void World::trigger(std::string_view manager, std::string_view type) const {
    mqsc(manager, fmt::format("DEFINE QLOCAL(INIT)\nDEFINE PROCESS(APP) APPLICID('app')\n"
                              "ALTER QLOCAL(IN) TRIGGER TRIGTYPE({}) INITQ(INIT) PROCESS(APP)",
                              type));
}

bool World::try_mqsc(std::string_view manager, std::string_view script) const {
    mqsc::ScriptReader reader;
    for (const auto& line : split(script, '\n')) reader.feed(line);
    reader.finish();
    Manager opened = open(manager);
    mqsc::Session session{&opened, {}};
    session.run(reader.ready());
    if (session.failure()) throw Error{*session.failure()};
    session.rest();
    require(session.totals().syntax_errors == 0, script);
    return session.totals().failed == 0;
}

void World::mqsc(std::string_view manager, std::string_view script) const {
    require(try_mqsc(manager, script), script);
}

void World::put(std::string_view manager, const Address& to, const Numbers& messages,
                const std::function<void()>& confirmed, const Descriptor& descriptor) const {
    Manager opened = open(manager);
    Putter putter{opened, to, {}};
    putter.describe(descriptor);
    const auto tell = [&] {
        for (std::uint64_t count = 0; confirmed && count < putter.stored(); ++count) confirmed();
    };
    try {
        for (const int number : messages) putter.add(body_of(number));
        putter.finish();
    } catch (const std::exception&) {
        tell();
        throw;
    }
    tell();
}

Numbers World::browse(const Address& queue) const {
    Manager manager = open(queue.manager);
    Browser browser{manager, queue.queue, {}, Bodies::wanted};
    Numbers all;
    for (Numbers more; !(more = numbers_in(browser.next())).empty();)
        all.insert(all.end(), more.begin(), more.end());
    return all;
}

Numbers World::drain(const Address& queue) const {
    Manager manager = open(queue.manager);
    Getter getter{manager, queue.queue, {}};
    Numbers all;
    for (Numbers more; !(more = numbers_in(getter.claim())).empty(); getter.settle())
        all.insert(all.end(), more.begin(), more.end());
    return all;
}

std::vector<std::pair<std::filesystem::path, std::filesystem::path>> World::post() const {
    std::vector<std::pair<std::filesystem::path, std::filesystem::path>> files;
    for (const auto& [from, to] : {std::pair{"A", "C"}, {"C", "A"}, {"C", "B"}})
        for (const std::string& name : storage::list_folder(home(from).inbox(to)))
            files.emplace_back(home(from).inbox(to) / name, home(to).inbox(to));
    std::ranges::sort(files);
    return files;
}

void World::carry() const {
    for (const auto& [file, inbox] : post()) storage::move_durably(file, inbox / file.filename());
}

void World::settle() const {
    for (int round = 0; round < 50; ++round) {
        carry();
        std::uint64_t moved = 0;
        for (const Home& host : {home("A"), home("C")}) {
            const ForwardReport report = run_channels(host, host.managers(), Timers::ignored);
            moved += report.sent + report.received;
        }
        if (moved == 0 && post().empty()) return;
        // A sender that waits for no timer sends again before it can have an answer.
        carry();
        for (const Home& host : {home("C"), home("A")}) {
            run_channels(host, host.managers(), Timers::respected);
            carry();
        }
    }
    require(false, "the channels never come to rest");
}

void World::verify() const {
    for (const Home& host : {home("A"), home("C")}) {
        for (const std::string& name : host.managers()) {
            Manager manager = open(name);
            for (const std::string& problem : verify_manager(manager).problems)
                require(false, fmt::format("verify finds in {}: {}", name, problem));
        }
    }
}

}  // namespace qm::faults

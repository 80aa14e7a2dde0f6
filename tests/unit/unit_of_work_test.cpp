#include "libqm/messages/unit_of_work.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>

#include "storage/store.h"
#include "tests/unit/scene.h"

namespace qm::test {

TEST_CASE("a large unit of work hides just its own messages, and costs other consumers little") {
    const Scene scene;
    Manager manager = scene.create("M", "DEFINE QLOCAL(IN)");
    Manager other = scene.open("M");
    for (int batch = 0; batch < 40; ++batch)
        put(manager, {"IN"}, {std::to_string(batch) + "a", std::to_string(batch) + "b"},
            {.correl_id = manager.new_ids(1)});

    std::optional<Getter> early{std::in_place, other, "IN", GetOptions{.at_once = 1}};
    UnitOfWork unit{manager, "test"};
    for (int got = 0; got < 75; ++got) {
        if (got == 20) CHECK(first_message(early->claim()).body == "10a");
        REQUIRE(unit.get("IN"));
    }
    const std::filesystem::path folder = manager.store().folder();
    for (const auto& file : std::filesystem::directory_iterator{folder}) {
        std::uint64_t listed_bytes = 0;
        std::ifstream{file.path()}.read(reinterpret_cast<char*>(&listed_bytes), sizeof listed_bytes);
        if (file.path().stem() == "claim") CHECK(listed_bytes < 100);
    }
    early.reset();
    CHECK(unit.get("IN").value().body == "10a");
    CHECK(unit.get("IN").value().body == "38a");

    const auto noted_bytes = std::filesystem::file_size(folder / "workers");
    unit.commit();
    CHECK(bodies(other, "IN") == Texts{"38b", "39a", "39b"});
    CHECK(std::filesystem::file_size(folder / "workers") < noted_bytes);
}

TEST_CASE("two units of work that take turns get each message once, however long their claims grow") {
    const Scene scene;
    Manager manager = scene.create("M", "DEFINE QLOCAL(IN)");
    Manager other = scene.open("M");
    Texts numbers;
    for (int number = 0; number < 120; ++number) numbers.push_back(std::to_string(number));
    put(manager, {"IN"}, numbers);

    std::array<UnitOfWork, 2> units{UnitOfWork{manager}, UnitOfWork{other}};
    Texts got;
    while (const auto message = units.at(got.size() % 2).get("IN")) {
        got.emplace_back(message->body);
        REQUIRE(got.size() <= numbers.size());
    }
    CHECK(got == numbers);
    units[0].commit();
    units[1].back_out();
    std::erase_if(numbers, [](const std::string& number) { return std::stoi(number) % 2 == 0; });
    CHECK(bodies(manager, "IN") == numbers);
}

TEST_CASE("a unit of work settles its gets and puts together") {
    const Scene scene;
    Manager manager = scene.create(
        "M", "DEFINE QLOCAL(IN)\nDEFINE QLOCAL(OUT) MAXDEPTH(2)\nDEFINE QLOCAL(DLQ)\nALTER QMGR DEADQ(DLQ)");
    Manager other = scene.open("M");
    put(manager, {"IN"}, {"a", "b", "c"});
    const auto backout_counts = [&] {
        std::vector<int> counts;
        visit(other, "IN",
              [&](const Message& message) { counts.push_back(message.descriptor.backout_count); });
        return counts;
    };

    std::optional<UnitOfWork> unit{std::in_place, manager, "test"};
    CHECK(unit->get("IN").value().body == "a");
    CHECK(unit->get("IN").value().body == "b");
    const MessageId id = unit->put({"OUT"}, "x");
    CHECK(bodies(other, "OUT").empty());
    {
        Getter rival{other, "IN", {}};
        CHECK(first_message(rival.claim()).body == "c");
    }

    SUBCASE("at a commit") {
        unit->commit();
        CHECK(bodies(other, "IN") == Texts{"c"});
        CHECK(bodies(other, "OUT") == Texts{"x"});
        visit(other, "OUT", [&](const Message& message) {
            CHECK(message.id == id);
            CHECK(message.descriptor.put_appl_name == "test");
        });
        CHECK(unit->size() == 0);
    }
    SUBCASE("at a backout") {
        CHECK(unit->back_out().size() == 2);
        unit->commit();
        CHECK(backout_counts() == std::vector{1, 1, 0});
        CHECK(bodies(other, "OUT").empty());
    }
    SUBCASE("as it is destroyed") {
        unit.reset();
        CHECK(backout_counts() == std::vector{1, 1, 0});
    }
    SUBCASE("or not at all, if a put is refused by then") {
        put(other, {"OUT"}, {"1", "2"});
        CHECK(refusal_of([&] { unit->commit(); }) == Reason::q_full);
        CHECK(bodies(other, "IN") == Texts{"a", "b", "c"});
        define(other, "CLEAR QLOCAL(OUT)");
        unit->commit();
        CHECK(bodies(other, "OUT") == Texts{"x"});
    }
    SUBCASE("and counts its own puts against a queue's room") {
        unit->put({"OUT"}, "y");
        CHECK(refusal_of([&] { unit->put({"OUT"}, "z"); }) == Reason::q_full);
        CHECK(refusal_of([&] { unit->put({"NOWHERE"}, "z"); }) == Reason::unknown_object_name);
        unit->put({"OUT"}, "reply", {}, {.dead_letter_if_refused = true});
        CHECK(unit->commit().size() == 1);
        CHECK(bodies(other, "OUT") == Texts{"x", "y"});
        CHECK(bodies(other, "DLQ") == Texts{"reply"});
    }
    SUBCASE("up to MAXUMSGS") {
        define(other, "ALTER QMGR MAXUMSGS(3)");
        CHECK(refusal_of([&] { unit->get("IN"); }) == Reason{2024});
    }
}

TEST_CASE("a backout of several messages keeps those that no queue has room for") {
    const Scene scene;
    Manager manager = scene.create("M",
                                   "DEFINE QLOCAL(IN) BOTHRESH(1) BOQNAME(BACK)\n"
                                   "DEFINE QLOCAL(BACK) MAXDEPTH(1)\n"
                                   "DEFINE QLOCAL(DLQ) MAXDEPTH(2)\nALTER QMGR DEADQ(DLQ)");
    put(manager, {"IN"}, {"a", "b", "c", "d", "e"});
    Getter getter{manager, "IN", {}};
    REQUIRE(getter.claim().size() == 5);
    const BackedOut outcome = getter.back_out("it failed");
    CHECK(outcome.moved_to == "BACK");
    CHECK(outcome.refusal.value().reason() == Reason::q_full);
    CHECK(bodies(manager, "BACK") == Texts{"a"});
    CHECK(bodies(manager, "DLQ") == Texts{"b", "c"});
    CHECK(bodies(manager, "IN") == Texts{"d", "e"});
    visit(manager, "IN", [](const Message& message) { CHECK(message.descriptor.backout_count == 1); });
    CHECK_THROWS_AS(getter.back_out("nothing is claimed now"), Error);
}

TEST_CASE("a unit of work removes no part of a group that it has not shown") {
    const Scene scene;
    Manager manager = scene.create("M", "DEFINE QLOCAL(IN)");
    Putter putter{manager, {"IN"}, {.group_id = manager.new_ids(1)}};
    for (const char* body : {"a", "b"}) putter.add(body);
    putter.finish();

    UnitOfWork unit{manager};
    CHECK_THROWS_AS(unit.get("IN", {.whole_groups = true}), Error);
    unit.commit();
    CHECK(bodies(manager, "IN") == Texts{"a", "b"});

    Getter getter{manager, "IN", {.whole_groups = true}};
    unit.take(getter.claim());
    unit.commit();
    CHECK(bodies(manager, "IN").empty());
}

TEST_CASE("a unit of work dies with its process") {
    constexpr int taken = 40;
    const Scene scene;
    {
        Manager manager = scene.create("M", "DEFINE QLOCAL(IN)\nDEFINE QLOCAL(OUT)");
        put(manager, {"IN"}, Texts(taken + 1, "body"));
    }
    const pid_t child = ::fork();
    if (child == 0) {
        Manager manager = scene.open("M");
        UnitOfWork unit{manager};
        for (int count = 0; count < taken; ++count) unit.put({"OUT"}, unit.get("IN").value().body);
        ::raise(SIGKILL);
    }
    REQUIRE(::waitpid(child, nullptr, 0) == child);

    Manager manager = scene.open("M");
    CHECK(bodies(manager, "OUT").empty());
    UnitOfWork unit{manager};
    for (int count = 0; count <= taken; ++count)
        CHECK(unit.get("IN").value().descriptor.backout_count == (count < taken ? 1 : 0));
    CHECK_FALSE(unit.get("IN"));
}

}  // namespace qm::test

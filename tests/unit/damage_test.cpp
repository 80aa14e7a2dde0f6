#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "libqm/admin/salvage.h"
#include "libqm/admin/upkeep.h"
#include "storage/store.h"
#include "tests/unit/scene.h"

namespace qm::test {
namespace {

using Contents = std::map<std::string, Texts>;

Texts bodies_on(Manager& manager, std::string_view queue) {
    Texts bodies;
    visit(manager, queue, [&](const Message& message) { bodies.emplace_back(message.body); });
    return bodies;
}

/// Single puts, a bulk put, and bodies that two queues share.
Contents fill_for_damage(const Scene& scene) {
    Manager manager =
        scene.create("QM", "DEFINE QLOCAL(ONE)\nDEFINE QLOCAL(COPY)\nDEFINE QLOCAL(BULK) STREAMQ(COPY)");
    Contents contents;
    for (int number = 0; number < 120; ++number)
        put(manager, {"ONE"}, {contents["ONE"].emplace_back(fmt::format("one {}", number))},
            {.correl_id = MessageId{} + number % 7});
    for (int number = 0; number < 300; ++number) contents["BULK"].push_back(fmt::format("bulk {}", number));
    put(manager, {"BULK"}, contents["COPY"] = contents["BULK"]);
    compact_manager(manager);
    return contents;
}

TEST_CASE("one flipped bit never gives a wrong result, and a salvage accounts for every message") {
    const Scene sound;
    const Contents contents = fill_for_damage(sound);
    const std::string image = storage::read_file(sound.home().manager_folder("QM") / "store.db").value();
    const char* rounds = std::getenv("DAMAGE_ROUNDS");
    std::mt19937 chance{1};
    int salvages = 0;
    for (int round = 0; round < (rounds != nullptr ? std::stoi(rounds) : 60); ++round) {
        std::size_t offset = 0;
        do offset = chance() % image.size();
        while (image[offset] == 0);
        const auto flipped = static_cast<char>(image[offset] ^ 1 << chance() % 8);
        CAPTURE(round);
        CAPTURE(offset);
        const Scene scene;
        const auto folder = scene.home().manager_folder("QM");
        std::filesystem::create_directories(folder);
        const auto file = storage::File::open_or_create(folder / "store.db");
        file.write_at(0, image);
        file.write_at(offset, {&flipped, 1});

        bool noticed = false;
        for (const auto& [queue, bodies] : contents) {
            Manager manager = scene.open("QM");
            const auto check = [&, &queue = queue, &bodies = bodies] {
                CHECK((bodies_on(manager, queue) == bodies));
            };
            noticed = storage::damage_in(check) || noticed;
        }
        Manager damaged = scene.open("QM");
        const auto report = salvage_manager(damaged, SalvageMode::replace);
        CHECK((report || !noticed));
        if (!report) continue;
        ++salvages;
        Manager salvaged = scene.open("QM");
        std::uint64_t accounted = report->messages;
        for (const auto& [lane, loss] : report->losses.messages) accounted += loss.messages;
        CHECK(accounted == 720);
        for (const auto& [queue, bodies] : contents) {
            auto next = bodies.begin();
            for (const std::string& body : bodies_on(salvaged, queue))
                REQUIRE((next = std::find(next, bodies.end(), body))++ != bodies.end());
        }
    }
    CHECK(salvages > 20);
}

}  // namespace
}  // namespace qm::test

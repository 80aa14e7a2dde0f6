#include <random>
#include <set>

#include "tests/unit/scene.h"

using namespace qm;

TEST_CASE("what a transaction remembers of absent records hides none that it has") {
    const test::Scene scene;
    Manager manager = scene.create("QM");
    std::mt19937 random{1};
    const std::array<std::string, 4> kinds{"!", "k", "k k", "~"};
    const std::array<std::string, 7> names{"", "a", std::string{"a\0b", 3}, "ab", "b", " k", "\xff"};
    std::set<std::pair<std::string, std::string>> model;
    Transaction tx{manager};
    for (int step = 0; step < 5000; ++step) {
        const std::pair key{kinds[random() % kinds.size()], names[random() % names.size()]};
        REQUIRE(tx.store().record(key.first, key.second).has_value() == model.contains(key));
        if (random() % 20 != 0) continue;
        if (model.erase(key) > 0) {
            tx.store().erase_record(key.first, key.second);
        } else {
            model.insert(key);
            tx.store().put_record(key.first, key.second, "value");
        }
    }
}

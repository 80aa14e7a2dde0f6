#include <fmt/format.h>

#include <cstdio>
#include <memory>

#include "libqm/admin/backup.h"
#include "libqm/admin/salvage.h"
#include "libqm/admin/sharing.h"
#include "libqm/admin/upkeep.h"
#include "libqm/manager/transaction.h"
#include "storage/commit/log.h"
#include "storage/store.h"
#include "tests/faults/scenarios.h"

namespace qm::faults {
namespace {

/// For work that replaces a store's file: a later put must go to the file that lasts.
void put_the_last(World& world, const Told& /*told*/) {
    world.put("A", in_a, {dozen});
}

bool has_all_and_the_last(World& world, const Holdings& held, const Told& /*told*/) {
    return arrived(world, held, {dozen + 1, true});
}

Scenario restore_scenario() {
    return {.name = "restore",
            .queues = {in_a},
            .prepare =
                [](World& world) {
                    a_dozen_messages(world);
                    Manager manager = world.open("A");
                    back_up(manager, world.folder() / "backup", IfPresent::refuse,
                            [](std::uint64_t /*bytes*/) {});
                    std::ignore = world.drain(in_a);
                },
            .run =
                [](World& world, int& confirmed) {
                    restore(world.home("A"), world.folder() / "backup", {.if_present = IfPresent::replace});
                    confirmed = 1;
                },
            .take_up = put_the_last,
            .is_right =
                [](World& /*world*/, const Holdings& held, const Told& told) {
                    return held[0] == numbers(0, dozen + 1) ||
                           (told.confirmed == 0 && held[0] == Numbers{dozen});
                }};
}

Scenario compact_scenario() {
    return {.name = "compact",
            .queues = {in_a},
            .prepare = a_dozen_messages,
            .run =
                [](World& world, int& /*confirmed*/) {
                    Manager manager = world.open("A");
                    compact_manager(manager);
                },
            .take_up = put_the_last,
            .is_right = has_all_and_the_last};
}

/// Commits until the next put but one will find the log long.
void fill_log(World& world) {
    world.create("A");
    Manager manager = world.open("A");
    while (manager.store().locks().marks().log.frames < storage::long_log - 3) {
        Transaction tx{manager};
        tx.store().reserve_numbers(1);
        tx.commit();
    }
}

void put_next(World& world, int& confirmed) {
    world.put("A", in_a, {confirmed}, [&] { ++confirmed; });
}

/// A put that is confirmed after the fault depends on every frame before its own.
Scenario log_scenario(std::string name, std::function<void(World&, int&)> run) {
    constexpr int later = 99;
    return {.name = std::move(name),
            .queues = {in_a, {"DLQ", "A"}},
            .prepare = fill_log,
            .run = std::move(run),
            .take_up =
                [](World& world, const Told& /*told*/) {
                    world.put("A", {"DLQ", "A"}, {later});
                },
            .is_right =
                [](World& world, const Holdings& held, const Told& told) {
                    return held[1] == Numbers{later} && arrived(world, {held[0]}, told);
                },
            .stride = 3,
            .tries_every_sync = true};
}

void put_across_a_checkpoint(World& world, int& confirmed) {
    for (int count = 0; count < 3; ++count) put_next(world, confirmed);
}

/// The first checkpoint can copy only what the reader has seen.
void put_beside_a_reader(World& world, int& confirmed) {
    Manager reader = world.open("A");
    {
        const Snapshot stays_open{reader};
        put_across_a_checkpoint(world, confirmed);
    }
    reader.store().shorten_log();
    put_next(world, confirmed);
}

/// No writer comes between the killed put and the reader.
Scenario first_reader_scenario() {
    return {.name = "first reader",
            .queues = {in_a},
            .prepare = [](World& world) { world.create("A"); },
            .run = put_next,
            .take_up =
                [](World& world, const Told& /*told*/) {
                    const Numbers seen = world.browse(in_a);
                    lose_unsynced(world);
                    require(world.browse(in_a) == seen, "a power cut took back what a reader saw");
                },
            .is_right = arrived};
}

void unpack_fixture(std::string_view name, const storage::Path& target) {
    const std::string command = fmt::format("gunzip <'{}/format-1/{}.gz'", QMKIT_FIXTURES, name);
    const std::unique_ptr<FILE, int (*)(FILE*)> pipe{::popen(command.c_str(), "r"), ::pclose};
    std::string content(4 << 20, '\0');
    content.resize(std::fread(content.data(), 1, content.size(), pipe.get()));
    require(!content.empty(), command);
    storage::write_file(target, content);
}

/// It starts from a hot journal.
Scenario migration_scenario() {
    return {.name = "migration",
            .queues = {in_a},
            .prepare =
                [](World& world) {
                    const storage::Path folder = world.home("A").manager_folder("A");
                    prepare_home(world.home("A"), "A");
                    storage::make_folder(folder, storage::Permissions::owner_only);
                    unpack_fixture("crashed.db", folder / "store.db");
                    unpack_fixture("crashed.db-journal", folder / "store.db-journal");
                },
            .run = [](World& world, int& /*confirmed*/) { std::ignore = world.browse(in_a); },
            .take_up = put_the_last,
            .is_right = has_all_and_the_last,
            .stride = 2};
}

void salvage(World& world) {
    Manager manager = world.open("A");
    salvage_manager(manager, SalvageMode::replace);
}

/// Whether one of the manager's folders of damaged files has the database with this text in it.
bool keeps_damaged(World& world, std::string_view text) {
    const storage::Path folder = world.home("A").manager_folder("A");
    return std::ranges::any_of(storage::list_folder(folder), [&](const std::string& name) {
        return name.starts_with("damaged.") &&
               storage::read_file(folder / name / "store.db").value_or("").find(text) != std::string::npos;
    });
}

Scenario salvage_scenario() {
    return {.name = "salvage",
            .queues = {in_a, {"DLQ", "A"}},
            .prepare =
                [](World& world) {
                    a_dozen_messages(world);
                    world.put("A", {"DLQ", "A"}, {77});
                    Manager manager = world.open("A");
                    manager.store().shorten_log();
                    const auto file = storage::File::open_or_create(manager.store().database_path());
                    file.write_at(storage::read_file(file.path())->find(body_of(77)), "?");
                    file.sync();
                },
            .run = [](World& world, int& /*confirmed*/) { salvage(world); },
            .take_up =
                [](World& world, const Told& told) {
                    salvage(world);
                    put_the_last(world, told);
                },
            .is_right =
                [](World& world, const Holdings& held, const Told& told) {
                    return has_all_and_the_last(world, held, told) &&
                           keeps_damaged(world, "?" + body_of(77).substr(1));
                },
            .stride = 5};
}

}  // namespace

std::vector<Scenario> store_scenarios() {
    return {log_scenario("checkpoint", put_across_a_checkpoint),
            log_scenario("beside a reader", put_beside_a_reader),
            first_reader_scenario(),
            restore_scenario(),
            compact_scenario(),
            migration_scenario(),
            salvage_scenario()};
}

}  // namespace qm::faults

// The target for damage to a store's files.

#include "libqm/admin/salvage.h"

#include <fmt/format.h>

#include <map>
#include <string>
#include <vector>

#include "libqm/admin/upkeep.h"
#include "libqm/manager/manager_store.h"
#include "libqm/messages/browse.h"
#include "libqm/messages/put.h"
#include "storage/commit/lock_file.h"
#include "storage/commit/log_format.h"
#include "storage/commit/swap.h"
#include "tests/fuzz/choices.h"
#include "tests/fuzz/saved_manager.h"
#include "tests/fuzz/targets.h"

namespace qm::fuzz {
namespace {

using BodyList = std::vector<std::string>;

/// Every body that was put, with its queue, in order.
std::map<std::string, BodyList> all_put;

void put_numbered(Manager& made, const std::string& queue, int count, std::size_t length, bool each_its_own) {
    Putter putter{made, {queue}, {}};
    for (BodyList& bodies = all_put[queue]; count > 0; --count) {
        std::string& body = bodies.emplace_back(fmt::format("{} {} ", queue, bodies.size()));
        body.resize(length, '.');
        if (each_its_own) putter.describe({.properties = {{"body", body}}});
        putter.add(body);
    }
    putter.finish();
}

/// It leaves tables of several pages, long rows, free pages, and a log of several commits.
void prepare_for_damage(Manager& made) {
    define(made, "DEFINE QLOCAL(OWN)\nDEFINE QLOCAL(LARGE)\nDEFINE QLOCAL(GONE)");
    put_numbered(made, "IN", 200, 40, false);
    put_numbered(made, "OWN", 150, 200, true);
    put_numbered(made, "LARGE", 1, 20'000, false);
    put_numbered(made, "GONE", 1, 30'000, false);
    define(made, "CLEAR QLOCAL(GONE)");
    made.store().shorten_log();
    for (const char* queue : {"IN", "OWN", "IN"}) put_numbered(made, queue, 2, 40, true);
    define(made, "ALTER QLOCAL(OWN) DESCR('only in the log')");
}

/// Equal parts of a file: its pages, or its frames.
struct Parts {
    storage::Path path;
    std::uint64_t start = 0, size = 0, count = 0;
};

void damage(Choices& choices, const Parts& parts) {
    if (!storage::file_status(parts.path)) return;
    const auto file = storage::File::open_or_create(parts.path);
    const auto any_part = [&] { return parts.start + choices.below(parts.count) * parts.size; };
    const auto read = [&](std::uint64_t offset, std::size_t length) {
        std::string bytes(length, '\0');
        std::ignore = file.read_at(offset, bytes);
        return bytes;
    };
    const std::uint64_t part = choices.one_in(16) ? 0 : any_part();
    // Headers and the places of cells come first in a page.
    const std::uint64_t place = part + choices.below(choices.one_of<std::uint64_t>({parts.size, 16, 128}));
    switch (choices.below(16)) {
        case 0: return file.write_at(part, std::string(parts.size, '\0'));
        case 1: return file.write_at(part, read(any_part(), parts.size));
        case 2: return file.write_at(place / 512 * 512, std::string(512, choices.one_of({'\0', '\xff'})));
        case 3:
            if (choices.one_in(4)) return void(storage::remove_file(parts.path));
            return std::filesystem::resize_file(parts.path, place);
        case 4:
        case 5:
        case 6: return file.write_at(place, std::string(1, char(read(place, 1)[0] ^ 1 << choices.below(8))));
        default: return file.write_at(place, choices.bytes(1 + choices.below(8)));
    }
}

BodyList bodies_on(Manager& salvaged, const std::string& queue) {
    BodyList found;
    Browser browser{salvaged, queue, {}, Bodies::wanted};
    for (Chunk chunk; !(chunk = browser.next()).empty();)
        chunk.for_each([&](const Message& message) { found.emplace_back(message.body); });
    return found;
}

/// Whether `all` has each of `some`, in their order.
bool is_part_of(const BodyList& some, const BodyList& all) {
    auto next = all.begin();
    return std::ranges::all_of(some, [&](const std::string& body) {
        next = std::find(next, all.end(), body);
        return next != all.end() && next++ != all.end();
    });
}

void check_messages(Manager& salvaged, bool lost_anything) {
    for (const auto& [queue, put] : all_put) {
        try {
            const BodyList found = bodies_on(salvaged, queue);
            require(is_part_of(found, put), queue + " holds only what was put on it, once and in order");
            require(lost_anything || found.size() == (queue == "GONE" ? 0 : put.size()),
                    queue + " is as it was, unless a loss is reported");
        } catch (const Error& error) {
            require(lost_anything && error.reason() == Reason::unknown_object_name,
                    "a queue can be read: " + error.summary());
        }
    }
}

}  // namespace

void damaged_store(std::string_view input) {
    static const SavedManager saved{prepare_for_damage};
    const Home& home = saved.put_back();
    const storage::Path database = storage::Store::database_path(home.manager_folder("B"));
    // Both files end in room that is not in use.
    const auto used = [](const storage::Path& path) {
        return storage::read_file(path).value().find_last_not_of('\0');
    };
    static const Parts pages{database, 0, storage::page_bytes, used(database) / storage::page_bytes + 1};
    static const Parts frames{
        storage::log_path(database), storage::log_header_bytes, storage::Frame::size,
        std::uint64_t(storage::LockFile{database.parent_path(), {}}.marks().log.frames)};
    Choices choices{input};
    for (int count = 0; count < 32 && !choices.are_spent(); ++count)
        damage(choices, choices.one_in(3) ? frames : pages);
    // A folder with no database is no manager.
    if (!home.has("B")) return;

    bool lost_anything = false;
    try {
        Manager damaged{home, "B", Manager::Need::any_state};
        if (const auto report = salvage_manager(damaged, SalvageMode::replace))
            lost_anything = report->lost_anything();
    } catch (const storage::Failure& failure) {
        // A damaged version cannot be told from that of a later release, whose store must be left alone.
        return require(failure.kind() == storage::Failure::Kind::newer_format, failure.what());
    }
    Manager salvaged{home, "B"};
    for (const std::string& problem : verify_manager(salvaged).problems)
        require(false, "a salvaged store is sound: " + problem);
    check_messages(salvaged, lost_anything);
    define(salvaged, "DEFINE QLOCAL(AFTERWARDS)");
}

}  // namespace qm::fuzz

// What a deep lane costs, in rows and bytes read.

#include <doctest/doctest.h>

#include <functional>

#include "storage/model/packer.h"
#include "storage/sql/row_key.h"
#include "storage/sql/schema.h"
#include "storage/sql/sieve.h"
#include "storage/store.h"
#include "storage/transaction.h"
#include "storage/upkeep/rebuild.h"
#include "storage/upkeep/verify.h"

namespace qm::storage {
namespace {

struct DeepStore {
    /// Each message has the descriptor for its number. Every `apart`th position is used.
    void put(std::uint64_t count, const std::function<Descriptor(std::uint64_t)>& describe,
             std::size_t length = 1, std::uint32_t apart = 1) {
        Transaction tx{store};
        Packer packer;
        for (std::uint64_t number = 0; number < count; ++number) {
            packer.describe(describe(number), MessageId{{1}} + tx.reserve_numbers(apart));
            for (std::uint32_t copy = 0; copy < apart; ++copy) packer.add(std::string(length, 'x'));
        }
        for (Packed packed = packer.take(); !packed.empty(); packed.pop())
            tx.append(lane, packed.front(), Order::arrival);
        tx.commit();
    }

    std::optional<Batch> with_correl_id(Transaction& tx, const MessageId& wanted) const {
        for (Cursor cursor{.lane = lane, .correl_id = wanted}; auto batch = tx.next(cursor);)
            if (batch->descriptor.correl_id == wanted) return batch;
        return std::nullopt;
    }

    std::int64_t number(const char* sql) const { return Database{store.database_path()}.number(sql); }

    DraftFolder folder{std::filesystem::temp_directory_path()};
    Store store{(Store::create(folder.path()), folder.path())};
    Lane lane{"Q"};
};

MessageId correl_id_for(std::uint64_t number) {
    return MessageId{{7}} + number;
}

Time second(std::uint64_t number) {
    return Time{std::chrono::seconds{1 + number}};
}

TEST_CASE_FIXTURE(DeepStore, "salvage knows where every table starts") {
    CHECK(number("SELECT max(rootpage) FROM sqlite_schema") == last_root_page);
}

TEST_CASE_FIXTURE(DeepStore, "sieves spare a search by correlation id, and never hide a message") {
    constexpr std::uint64_t count = 9000;  // They fill two windows, and begin a third.
    put(
        count, [](std::uint64_t index) { return Descriptor{.correl_id = correl_id_for(index)}; }, 1, 16);
    const auto windows = [&] { return number("SELECT count(*)/256 FROM sieve"); };
    REQUIRE(windows() == 2);
    const auto finds_all = [&] {
        Transaction tx{store, Access::read};
        for (std::uint64_t index = 0; index < count; index += 37)
            REQUIRE(with_correl_id(tx, correl_id_for(index)));
    };
    finds_all();

    SUBCASE("a search passes over both windows") {
        Database database{store.database_path()};
        const Position start = make_position(10, 0);
        const auto range = sift(database, number("SELECT id FROM lane"), {start, INT64_MAX},
                                RowKey::fingerprint(key_of_correl_id(correl_id_for(count - 1))));
        CHECK(range.value().start == start + 2 * 65536);
    }
    SUBCASE("a message that is given another id is found by it") {
        Transaction tx{store};
        for (const std::uint64_t index : {5, 4095, 4096, 5000}) {
            Batch batch = with_correl_id(tx, correl_id_for(index))->first(index == 5 ? 16 : 3);
            batch.descriptor.correl_id = correl_id_for(count + index);
            tx.amend(batch);
        }
        tx.commit();
        Transaction after{store, Access::read};
        for (const std::uint64_t index : {5, 4095, 4096, 5000})
            CHECK(with_correl_id(after, correl_id_for(count + index)));
    }
    SUBCASE("they go with their rows") {
        Transaction tx{store};
        for (Cursor cursor{.lane = lane, .horizon = 70'000}; const auto batch = tx.next(cursor);)
            tx.remove(*batch);
        tx.commit();
        CHECK(windows() == 1);
    }
    SUBCASE("damaged ones are not believed, and a copy makes them anew") {
        Database database{store.database_path()};
        database.run("UPDATE sieve SET marks=x'' WHERE part%2=0");
        finds_all();
        CHECK(verify(store).problem_count == 2);
        rebuild(database, folder.path() / "copy");
        Database copy{folder.path() / "copy"};
        CHECK(copy.number("SELECT count(*)/256 FROM sieve") == 2);
        CHECK(inspect(copy).problem_count == 0);
        database.run("DELETE FROM sieve WHERE part%2=0");
        finds_all();
    }
    CHECK(verify(store).problem_count == 0);
}

TEST_CASE_FIXTURE(DeepStore, "expiry reads only the rows that are due") {
    constexpr std::uint64_t count = 6000;
    // The middle of the lane expires first.
    put(count,
        [](std::uint64_t index) { return Descriptor{.expires = second((index + count / 2) % count)}; });
    for (const Access access : {Access::read, Access::write}) {
        Transaction tx{store, access};
        CHECK(tx.expire(lane, second(9)));
        CHECK(tx.depth("Q") == count - 10);
        CHECK(tx.state(lane).earliest_expiry == second(10));
        CHECK(tx.bytes_read() < 32 << 10);

        CHECK_FALSE(tx.expire(lane, second(count), {}, {.most = 1, .least_removed = 1000}));
        CHECK(tx.depth("Q") <= count - 1010);
        CHECK(tx.depth("Q") > count - 1400);
        tx.commit();
    }
    CHECK(verify(store).problem_count == 0);

    Transaction tx{store};
    Cursor cursor{lane};
    Batch first = tx.next(cursor).value();
    first.descriptor.expires = second(0);
    tx.amend(first);
    const std::uint64_t before = tx.depth("Q");
    tx.expire(lane, second(0));
    CHECK(tx.depth("Q") == before - 1);
}

TEST_CASE_FIXTURE(DeepStore, "a large lane is emptied by one commit, and its space freed by several") {
    // Each descriptor fills a row.
    put(2500, [](std::uint64_t index) { return Descriptor{.user = std::string(8200 + index % 2, 'u')}; });
    const std::int64_t commits = number("SELECT commits FROM counters");
    Transaction tx{store};
    CHECK(tx.clear(lane) == 2500);
    CHECK(tx.bytes_read() < 2000 * 8200);
    Packer packer;
    packer.describe({}, MessageId{{2}});
    packer.add("later");
    tx.append(lane, packer.take().front(), Order::arrival);
    tx.commit();
    CHECK(number("SELECT commits FROM counters") > commits + 1);
    CHECK(number("SELECT count(*) FROM segment") == 1);
    CHECK(number("SELECT count(*) FROM block") == 1);
    CHECK(number("SELECT count(*) FROM lane") == 1);
    CHECK(verify(store).problem_count == 0);
}

}  // namespace
}  // namespace qm::storage

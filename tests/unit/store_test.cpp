#include "storage/store.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "storage/codec.h"
#include "storage/model/joiner.h"
#include "storage/model/packer.h"
#include "storage/sql/database.h"
#include "storage/transaction.h"
#include "storage/upkeep/verify.h"

namespace qm::storage {
namespace {

struct ModelMessage {
    MessageId id;
    std::string body;
    std::int32_t backout_count = 0;
    MessageId correl_id;
    int rank = 0;  // lower is delivered first

    bool operator==(const ModelMessage& other) const {
        return id == other.id && body == other.body && backout_count == other.backout_count &&
               correl_id == other.correl_id;
    }
};

/// Does random things to a real store and to plain vectors, which must agree.
class StoreModel {
public:
    StoreModel(const Path& folder, unsigned seed) : store_(folder), chance_(seed) {}

    void step() {
        const auto before = model_;
        Transaction tx{store_};
        for (std::size_t count = 1 + below(3); count > 0; --count) {
            const std::size_t lane = below(lanes_.size());
            below(3) == 0 ? put(tx, lane) : change(tx, lane);
        }
        if (below(10) > 0) return tx.commit();
        model_ = before;
    }

    void check() {
        Transaction tx{store_};
        for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
            REQUIRE(tx.depth(lanes_[lane].queue) == model_[lane].size());
            REQUIRE((messages_of(tx, read(tx, {lanes_[lane]})) == model_[lane]));
            if (model_[lane].empty()) continue;
            const ModelMessage& wanted = model_[lane][below(model_[lane].size())];
            for (const Cursor& hinted : {Cursor{.lane = lanes_[lane], .id = wanted.id},
                                         Cursor{.lane = lanes_[lane], .correl_id = wanted.correl_id}})
                REQUIRE(std::ranges::count(messages_of(tx, read(tx, hinted)), wanted) > 0);
        }
    }

    void clear() {
        CHECK(verify(store_).problem_count == 0);
        Transaction tx{store_};
        for (const Lane& lane : lanes_) tx.clear(lane);
        tx.commit();
    }

private:
    std::size_t below(std::size_t bound) { return chance_() % bound; }

    static std::vector<Batch> read(Transaction& tx, Cursor cursor) {
        std::vector<Batch> batches;
        while (auto batch = tx.next(cursor)) batches.push_back(std::move(*batch));
        return batches;
    }

    static std::vector<ModelMessage> messages_of(Transaction& tx, std::vector<Batch> batches) {
        std::vector<ModelMessage> messages;
        for (Batch& batch : batches) {
            tx.load(batch);
            const Descriptor& shared = batch.descriptor;
            for (const Slot slot : batch.slots())
                messages.push_back({batch.id(slot), std::string{batch.body(slot)}, shared.backout_count,
                                    shared.correl_id, 10 - shared.priority});
        }
        return messages;
    }

    void append(Transaction& tx, std::size_t lane, const std::vector<Batch>& batches) {
        Joiner joiner{below(2) == 0 ? 1U : 500U};
        for (const Batch& batch : batches) {
            if (batch.empty() || joiner.add(batch)) continue;
            tx.append(lanes_[lane], joiner.take(), Order::priority);
            joiner.add(batch);
        }
        if (!joiner.empty()) tx.append(lanes_[lane], joiner.take(), Order::priority);
        for (ModelMessage& message : messages_of(tx, batches)) model_[lane].push_back(std::move(message));
        std::ranges::stable_sort(model_[lane], {}, &ModelMessage::rank);
    }

    void put(Transaction& tx, std::size_t lane) {
        Packer packer;
        for (std::size_t runs = 1 + below(below(4) == 0 ? 150 : 3); runs > 0; --runs) {
            const std::size_t count = 1 + below(runs > 3 ? 2 : 60);
            packer.describe(
                {.priority = static_cast<std::int32_t>(below(9) / 4), .correl_id = MessageId{} + below(4)},
                MessageId{{1}} + tx.reserve_numbers(count + below(4) / 3 * 3000));
            for (std::size_t index = 0; index < count; ++index)
                packer.add(std::string(below(below(50) == 0 ? 30000 : 40), static_cast<char>(chance_())));
        }
        std::vector<Batch> batches;
        for (Packed packed = packer.take(); !packed.empty(); packed.pop()) batches.push_back(packed.front());
        append(tx, lane, batches);
    }

    /// Picks scattered messages, and removes, moves, returns or amends them.
    void change(Transaction& tx, std::size_t lane) {
        const std::size_t action = below(4);
        const std::size_t odds = 1 + below(5);
        const std::size_t other = (lane + 1) % lanes_.size();
        std::vector<Batch> batches = read(tx, {lanes_[lane]});
        std::vector<ModelMessage> kept;
        auto modelled = model_[lane].begin();
        for (Batch& batch : batches) {
            Bitmap picked;
            for (const Slot slot : batch.slots()) {
                if (below(odds) == 0) picked.add(slot);
                if (picked.has(slot) && action == 0) ++modelled->backout_count;
                if (!picked.has(slot) || action == 0) kept.push_back(*modelled);
                ++modelled;
            }
            batch.keep(picked);
            if (action == 0) ++batch.descriptor.backout_count;
            action == 0 ? tx.amend(batch) : tx.remove(batch);
        }
        model_[lane] = kept;
        if (action == 1) append(tx, other, batches);
        if (action != 2) return;
        tx.prepend(lanes_[other], batches);
        std::vector<ModelMessage> returned = messages_of(tx, batches);
        for (ModelMessage& message : returned) message.rank = 0;
        model_[other].insert(model_[other].begin(), returned.begin(), returned.end());
    }

    Store store_;
    std::mt19937 chance_;
    std::array<Lane, 3> lanes_{Lane{"A"}, Lane{"B"}, Lane{"C"}};
    std::array<std::vector<ModelMessage>, 3> model_;
};

TEST_CASE("the store agrees with a plain model, and frees every block") {
    for (unsigned seed = 1; seed <= 4; ++seed) {
        CAPTURE(seed);
        const DraftFolder folder{std::filesystem::temp_directory_path()};
        Store::create(folder.path());
        StoreModel model{folder.path(), seed};
        for (int step = 0; step < 40; ++step) {
            model.step();
            model.check();
        }
        model.clear();
        Database database{Store::database_path(folder.path())};
        Query rows = database.query(
            "SELECT (SELECT count(*) FROM block)+(SELECT count(*) FROM share)+(SELECT count(*) FROM "
            "segment)");
        REQUIRE(rows.step());
        CHECK(rows.integer(0) == 0);
    }
}

TEST_CASE("a header survives encoding, even when all its fields have their defaults") {
    const Descriptor sent{
        .properties = {{}, {"a", "b"}}, .dead_letter = DeadLetter{}, .transmission = {{{"Q", "M"}, 2}}};
    CHECK((decode<Descriptor>(encode(sent)) == sent));
    CHECK(encode(Descriptor{}).empty());
}

}  // namespace
}  // namespace qm::storage

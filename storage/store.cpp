#include "storage/store.h"

#include "storage/claim_board.h"
#include "storage/sql/journal.h"
#include "storage/sql/schema.h"

namespace qm::storage {
namespace {

constexpr const char* database_name = "store.db";

enum TurnNumber { transacting, forwarding };

}  // namespace

void Store::create(const Path& folder) {
    // SQLite would apply the umask to a file of its own making.
    File::open_or_create(folder / database_name);
    Store store{folder};
    ClaimBoard{store.lock_file_}.reserve();
    Database database{store.database_path()};
    create_schema(database);
}

bool Store::exists(const Path& folder) {
    return file_status(folder / database_name).has_value();
}

bool Store::publish(const DraftFolder& draft, const Path& target) {
    unsettle_journal(journal_path(draft.path()));
    return draft.publish(target);
}

Store::Store(Path folder, Duration patience)
    : folder_(std::move(folder)), patience_(patience), lock_file_(File::open_or_create(folder_ / "lock")) {}

Store::~Store() = default;

Path Store::database_path(const Path& folder) {
    return folder / database_name;
}

Path Store::journal_path(const Path& folder) {
    return database_path(folder) += journal_suffix;
}

Turn Store::forwarding_turn(Duration patience) const {
    return {lock_file_, forwarding, patience};
}

Turn Store::transaction_turn() const {
    return {lock_file_, transacting, patience_};
}

Store::Generation Store::read_generation() const {
    Generation generation;
    const std::size_t length =
        lock_file_.read_at(0, {reinterpret_cast<char*>(&generation), sizeof generation});
    return length == sizeof generation ? generation : Generation{};
}

Database& Store::database() {
    const Generation present = read_generation();
    if (generation_ && generation_->content != present.content)
        throw Failure{Failure::Kind::busy,
                      folder_.native() + " was restored from a backup while this command was using it"};
    if (generation_ && generation_->file != present.file) database_.reset();
    generation_ = present;
    if (!database_) {
        auto opened = std::make_unique<Database>(database_path());
        configure(*opened, patience_);
        database_ = std::move(opened);
    }
    return *database_;
}

}  // namespace qm::storage

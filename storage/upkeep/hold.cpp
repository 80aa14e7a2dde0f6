#include "storage/upkeep/hold.h"

#include <cerrno>

#include "storage/sql/journal.h"
#include "storage/sql/schema.h"

namespace qm::storage {

Database& Hold::read() {
    Database& database = store_.database();
    database.run("BEGIN");
    check_format(database);
    return database;
}

void Hold::replace_database(const Path& fresh, Content content) {
    // The journal keeps old pages, and must never be played into another database.
    const Path journal = Store::journal_path(store_.folder());
    remove_file(journal);
    prepare_journal(journal);
    unsettle_journal(journal);

    Store::Generation generation = store_.read_generation();
    ++generation.file;
    if (content == Content::other) ++generation.content;
    store_.lock_file_.write_at(0, {reinterpret_cast<const char*>(&generation), sizeof generation});
    if (!move_durably(fresh, store_.database_path())) throw Failure::from_errno(errno, "move", fresh);
}

}  // namespace qm::storage

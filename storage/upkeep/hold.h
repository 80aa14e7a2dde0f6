#pragma once

#include "storage/sql/database.h"
#include "storage/store.h"

namespace qm::storage {

/// Sole use of a store's files, as a transaction has, for work that goes beneath messages and records.
class Hold {
public:
    explicit Hold(Store& store) : store_(store), turn_(store.transaction_turn()) {}
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { store_.database_.reset(); }

    /// Starts to read the database, after undoing any commit that a crash cut short. Call it once.
    Database& read();

    enum class Content { same, other };
    /// Puts a synced database from the same file system in the place of the present one. A crash leaves one
    /// or the other. Call `read` first, so that the journal holds nothing that the present one needs.
    void replace_database(const Path& fresh, Content content);

private:
    Store& store_;
    Turn turn_;
};

}  // namespace qm::storage

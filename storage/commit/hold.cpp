#include "storage/commit/hold.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

#include "storage/sql/vfs.h"

namespace qm::storage {
namespace {

/// SQLite takes a damaged frame for the end of the log, and silently drops the commits after it.
void require_no_loss(const Database& database, const Counters& counters, const Marks& marks) {
    if (!marks.synced.commit.is_after(counters.commit)) return;
    database.damaged(
        fmt::format("its last {} commits are missing, so its log is damaged, or was deleted or replaced",
                    marks.synced.commit.number - counters.commit.number));
}

}  // namespace

Hold::Hold(Store& store, Access access) : store_(store) {
    try {
        begin(access);
    } catch (const std::exception&) {
        store_.opened_.reset();
        throw;
    }
}

void Hold::begin(Access access) {
    const LockFile& locks = *store_.locks_;
    if (access == Access::write) store_.unmigrated_.reset();  // It is worth another try.
    Marks marks;
    for (;; store_.opened_.reset(), turn_.reset()) {
        opened_ = &store_.open();
        if (access == Access::write) {
            if (opened_->read_only) throw Failure{*opened_->read_only};
            turn_.emplace(locks.write_turn());
        }
        marks = locks.marks();
        if (marks.generation == opened_->generation) break;
    }
    if (access == Access::write && opened_->log->wants_checkpoint(marks)) {
        require_no_loss(database(), read_counters(database()), marks);
        opened_->log->checkpoint(marks);
    }
    database().run(access == Access::write ? "BEGIN IMMEDIATE" : "BEGIN");
    changes_before_ = database().total_changes();
    found_ = counters_ = read_counters(database());
    require_no_loss(database(), found_, marks);
}

bool Hold::commit(Reserve reserve) {
    const bool changed = turn_ && (counters_ != found_ || database().total_changes() != changes_before_);
    if (changed) {
        force_commit(reserve);
        store_.committed_ = latest();
    } else {
        database().run("COMMIT");
        turn_.reset();
    }
    return changed;
}

void Hold::force_commit(Reserve reserve) {
    counters_.commit.number = latest() + 1;
    write_counters(database(), counters_);
    opened_->log->commit(reserve);
    found_ = counters_;
    turn_.reset();
}

void Hold::sync(std::int64_t number, Sync when) {
    if (when == Sync::later) {
        store_.put_off_ = number;
        return;
    }
    try {
        if (opened_->log) opened_->log->sync({found_.commit.lineage, number});
    } catch (const Failure& failure) {
        store_.fail_to_sync(failure);
    }
    store_.synced_ = std::max(store_.synced_, number);
}

void Hold::end() noexcept {
    sqlite3* connection = database().handle();
    // A store that can only be read is opened afresh each time, as that may have changed.
    bool reusable = opened_->log.has_value();
    if (sqlite3_get_autocommit(connection) == 0 &&
        sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr) != SQLITE_OK)
        reusable = false;
    if (turn_ && has_failed_to_write(connection)) {
        opened_->log->note_failed_write();
        reusable = false;
    }
    if (!reusable) store_.opened_.reset();
}

}  // namespace qm::storage

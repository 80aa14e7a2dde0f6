#include "storage/sql/schema.h"

#include <fmt/format.h>

#include <span>

#include "storage/sql/counters.h"
#include "storage/store.h"
#include "storage/system.h"

namespace qm::storage {
namespace {

constexpr int application_id(FileKind kind) {
    return kind == FileKind::store ? 0x514d4b54 : 0x514d4b42;  // "QMKT", "QMKB"
}

// Every command parses the schema as it starts, so it is kept small: all state but messages is a record.
// docs/store.md describes the tables, and upkeep/rebuild.cpp and upkeep/salvage.cpp list them too.
// The view is first: where a view is last, the integrity_check of SQLite 3.40 overlooks lost pages.
constexpr const char* tables = R"(
CREATE VIEW queue_depths AS SELECT queue,sum(depth) AS depth FROM lane WHERE kind<2 GROUP BY queue;
CREATE TABLE record(kind,name,value,checksum,PRIMARY KEY(kind,name)) WITHOUT ROWID;
CREATE TABLE lane(queue,kind,tag,id,depth,horizon,front,expiry,appended,history,checksum,
  PRIMARY KEY(queue,kind,tag)) WITHOUT ROWID;
CREATE TABLE segment(id INTEGER PRIMARY KEY,lane,last,id_key,correl_key,checksum,slices,expiry,
  UNIQUE(lane,last),UNIQUE(lane,id_key,last));
CREATE INDEX by_correl ON segment(lane,correl_key,last) WHERE correl_key IS NOT NULL;
CREATE INDEX by_expiry ON segment(lane,expiry,last) WHERE expiry NOTNULL;
CREATE TABLE sieve(lane,part,checksum,marks,PRIMARY KEY(lane,part)) WITHOUT ROWID;
CREATE TABLE block(id INTEGER PRIMARY KEY,checksum,ends,data);
CREATE TABLE share(block INTEGER PRIMARY KEY,extra,checksum);
CREATE TABLE counters(next,lineage,commits,stored,live,waste,checksum);
INSERT INTO counters DEFAULT VALUES;
)";

constexpr const char* views_of_format_1 = R"(
CREATE TEMP VIEW record AS SELECT *,0 checksum FROM main.record;
CREATE TEMP VIEW lane AS SELECT *,x'' history,0 checksum FROM main.lane;
CREATE TEMP VIEW share AS SELECT *,0 checksum FROM main.share;
CREATE TEMP VIEW counters AS
  SELECT ifnull((SELECT value FROM main.record WHERE kind='counter' AND name=''),1),0,0,0,0,0,0;
)";

}  // namespace

void begin_draft(Database& database, FileKind kind) {
    database.execute(fmt::format("PRAGMA page_size={};PRAGMA journal_mode=OFF;PRAGMA synchronous=FULL;"
                                 "PRAGMA secure_delete=ON;BEGIN;"
                                 "PRAGMA application_id={};PRAGMA user_version={};{}",
                                 page_bytes, application_id(kind), Store::format_version, tables)
                         .c_str());
    Counters first;
    system().randomize({reinterpret_cast<std::uint8_t*>(&first.commit.lineage), sizeof first.commit.lineage});
    write_counters(database, first);
}

void finish_draft(Database& database, FileKind kind) {
    database.execute(kind == FileKind::store ? "COMMIT;PRAGMA journal_mode=WAL" : "COMMIT");
}

void check_format(Database& database, FileKind kind) {
    const std::int64_t version = database.number("PRAGMA user_version");
    if (database.number("PRAGMA application_id") != application_id(kind) || version < 1)
        database.damaged(kind == FileKind::store ? "it is not a qmkit store" : "it is not a qmkit backup");
    if (version > Store::format_version)
        throw Failure{Failure::Kind::newer_format,
                      fmt::format("the store {} has format version {}, and this qmkit reads up to version {}",
                                  database.path().native(), version, Store::format_version)};
    database.set_format(static_cast<int>(version));
    if (version == 1) database.execute(views_of_format_1);
}

}  // namespace qm::storage

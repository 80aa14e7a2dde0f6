#include "storage/sql/counters.h"

#include "storage/sql/checksum.h"

namespace qm::storage {
namespace {

std::int64_t counters_checksum(const Counters& counters) {
    return checksum_of(counters.next_number, counters.commit.lineage, counters.commit.number,
                       counters.stored_bytes, counters.live_bytes, counters.tolerated_waste);
}

}  // namespace

Counters read_counters(Database& database) {
    Query row = database.query("SELECT * FROM counters");
    if (!row.step()) database.damaged("its counters are missing");
    const Counters counters{
        row.integer(0), {row.integer(1), row.integer(2)}, row.integer(3), row.integer(4), row.integer(5)};
    if (database.format() > 1 && row.integer(6) != counters_checksum(counters))
        database.damaged("its counters fail their checksum");
    return counters;
}

void write_counters(Database& database, const Counters& counters) {
    database.run("UPDATE counters SET next=?,lineage=?,commits=?,stored=?,live=?,waste=?,checksum=?",
                 counters.next_number, counters.commit.lineage, counters.commit.number, counters.stored_bytes,
                 counters.live_bytes, counters.tolerated_waste, counters_checksum(counters));
}

}  // namespace qm::storage

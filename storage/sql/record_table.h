#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/sql/database.h"
#include "storage/transaction.h"

namespace qm::storage {

/// The value in a row that has the columns of the table `record`. Throws Failure if it is damaged.
std::string_view read_record(const Database& database, const Query& row);
void write_record(Database& database, std::string_view kind, std::string_view name, std::string_view value);

/// The records, during a transaction. In a snapshot, changes stay here.
class RecordTable {
public:
    enum class Values { read, left_out };

    RecordTable(Database& database, Access access) : database_(database), access_(access) {}

    std::optional<std::string> find(std::string_view kind, std::string_view name);
    /// As `Transaction::records`.
    std::vector<Record> list(std::string_view kind, std::string_view prefix, std::string_view after,
                             std::int64_t limit, Values values = Values::read);
    void put(std::string_view kind, std::string_view name, std::string_view value);
    bool erase(std::string_view kind, std::string_view name);

private:
    /// By name; nothing for a record that is erased.
    using Changes = std::map<std::string, std::optional<std::string>, std::less<>>;

    /// The key of the row before this place, or a blank. Throws Failure if the row has a damaged name.
    std::string key_before(std::string_view kind, std::string_view name);

    Database& database_;
    Access access_;
    std::map<std::string, Changes, std::less<>> rehearsed_;
    /// Where searches have found nothing: for the key of a row, that of the one before it. A million names
    /// that do not exist then cost no more queries than there are records.
    std::map<std::string, std::string> gaps_;
};

}  // namespace qm::storage

#include "storage/sql/record_table.h"

#include <fmt/format.h>

#include <algorithm>

#include "storage/sql/checksum.h"

// A damaged name misleads a search, which then ends beside it. So a record counts as absent only if the names
// on both sides of its place are sound.
namespace qm::storage {
namespace {

constexpr const char* records_from = "SELECT * FROM record WHERE (kind,name)>=(?,?) ORDER BY kind,name";
constexpr const char* key_after_all = "\xff";

/// Keys sort as rows do.
std::string record_key(std::string_view kind, std::string_view name) {
    std::string key(kind.size() + 1 + name.size(), '\0');
    kind.copy(key.data(), kind.size());
    name.copy(&key[kind.size() + 1], name.size());
    return key;
}

[[noreturn]] void record_damaged(const Database& database, const Query& row) {
    database.damaged(fmt::format("the {} record '{}' fails its checksum", row.bytes(0), row.bytes(1)));
}

void check_record_name(const Database& database, const Query& row) {
    if (!NamedChecksum{checksum_of(row.bytes(0), row.bytes(1))}.covers_name(database, row.integer(3)))
        record_damaged(database, row);
}

NamedChecksum record_checksum(std::string_view kind, std::string_view name, std::string_view value) {
    return {checksum_of(kind, name), checksum_of(value)};
}

}  // namespace

std::string_view read_record(const Database& database, const Query& row) {
    if (!record_checksum(row.bytes(0), row.bytes(1), row.bytes(2)).covers_all(database, row.integer(3)))
        record_damaged(database, row);
    return row.bytes(2);
}

void write_record(Database& database, std::string_view kind, std::string_view name, std::string_view value) {
    database.run("REPLACE INTO record VALUES(?,?,?,?)", kind, name, Blob{value},
                 record_checksum(kind, name, value).value());
}

std::string RecordTable::key_before(std::string_view kind, std::string_view name) {
    Query row = database_.query("SELECT * FROM record WHERE (kind,name)<(?,?) ORDER BY kind DESC,name DESC",
                                kind, name);
    if (!row.step()) return {};
    check_record_name(database_, row);
    return record_key(row.bytes(0), row.bytes(1));
}

std::optional<std::string> RecordTable::find(std::string_view kind, std::string_view name) {
    if (const auto changes = rehearsed_.find(kind); changes != rehearsed_.end())
        if (const auto change = changes->second.find(name); change != changes->second.end())
            return change->second;
    const std::string wanted = record_key(kind, name);
    if (const auto gap = gaps_.upper_bound(wanted); gap != gaps_.end() && gap->second < wanted)
        return std::nullopt;
    std::string after = key_after_all;
    if (Query row = database_.query(records_from, kind, name); row.step()) {
        if (row.bytes(0) == kind && row.bytes(1) == name) return std::string{read_record(database_, row)};
        check_record_name(database_, row);
        after = record_key(row.bytes(0), row.bytes(1));
    }
    gaps_.insert_or_assign(std::move(after), key_before(kind, name));
    return std::nullopt;
}

std::vector<Record> RecordTable::list(std::string_view kind, std::string_view prefix, std::string_view after,
                                      std::int64_t limit, Values values) {
    static const Changes none;
    const auto rehearsed = rehearsed_.find(kind);
    const Changes& changes = rehearsed != rehearsed_.end() ? rehearsed->second : none;
    const std::string_view start = std::max(prefix, after);
    const auto is_past_start = [&](std::string_view name) { return after.empty() || name != after; };

    std::vector<Record> found;
    key_before(kind, start);
    for (Query row = database_.query(records_from, kind, start); std::ssize(found) != limit && row.step();) {
        if (row.bytes(0) != kind || !row.bytes(1).starts_with(prefix)) {
            check_record_name(database_, row);
            break;
        }
        if (!is_past_start(row.bytes(1)) || changes.contains(row.bytes(1))) continue;
        if (values == Values::left_out) check_record_name(database_, row);
        found.push_back({std::string{row.bytes(1)},
                         std::string{values == Values::read ? read_record(database_, row) : ""}});
    }
    const auto stored = std::ssize(found);
    for (auto change = changes.lower_bound(start);
         change != changes.end() && change->first.starts_with(prefix); ++change)
        if (change->second && is_past_start(change->first)) found.push_back({change->first, *change->second});
    std::ranges::inplace_merge(found, found.begin() + stored, {}, &Record::name);
    if (limit >= 0 && std::ssize(found) > limit) found.resize(static_cast<std::size_t>(limit));
    return found;
}

void RecordTable::put(std::string_view kind, std::string_view name, std::string_view value) {
    gaps_.clear();
    if (access_ == Access::write) return write_record(database_, kind, name, value);
    rehearsed_[std::string{kind}][std::string{name}] = value;
}

bool RecordTable::erase(std::string_view kind, std::string_view name) {
    if (access_ == Access::write)
        return database_.run("DELETE FROM record WHERE kind=? AND name=?", kind, name) > 0;
    bool existed = true;
    damage_in([&] { existed = find(kind, name).has_value(); });
    rehearsed_[std::string{kind}][std::string{name}] = std::nullopt;
    return existed;
}

}  // namespace qm::storage

#include "storage/sql/database.h"

#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "storage/files/database_file.h"
#include "storage/sql/vfs.h"

namespace qm::storage {

Query::~Query() {
    sqlite3_reset(statement_);
}

bool Query::step() {
    const int result = sqlite3_step(statement_);
    if (result != SQLITE_ROW && result != SQLITE_DONE) database_.check(result);
    return result == SQLITE_ROW;
}

std::int64_t Query::integer(int column) const {
    return sqlite3_column_int64(statement_, column);
}

std::string_view Query::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    if (data == nullptr) return "";
    return {data, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Value Query::value(int column) const {
    switch (sqlite3_column_type(statement_, column)) {
        case SQLITE_NULL: return {};
        case SQLITE_INTEGER: return integer(column);
        default: return std::string{bytes(column)};
    }
}

void Query::bind(int index, std::int64_t value) {
    database_.check(sqlite3_bind_int64(statement_, index, value));
}

void Query::bind_value(int index, const Value& value) {
    if (const auto* number = std::get_if<std::int64_t>(&value)) return bind(index, *number);
    if (const auto* blob = std::get_if<std::string>(&value)) return bind(index, Blob{*blob});
    database_.check(sqlite3_bind_null(statement_, index));
}

// SQLite binds a null pointer as NULL, and an empty view may have one.
void Query::bind(int index, std::string_view text) {
    database_.check(sqlite3_bind_text64(statement_, index, text.empty() ? "" : text.data(), text.size(),
                                        SQLITE_STATIC, SQLITE_UTF8));
}

void Query::bind(int index, Blob blob) {
    database_.check(sqlite3_bind_blob64(statement_, index, blob.bytes.empty() ? "" : blob.bytes.data(),
                                        blob.bytes.size(), SQLITE_STATIC));
}

Database::Database(const Path& path, Mode mode) : path_(path), connection_(nullptr, sqlite3_close_v2) {
    if (path != ":memory:") file_ = open_beside_sqlite(path);
    const char* vfs = store_vfs();
    std::string name = path;
    int flags =
        SQLITE_OPEN_NOMUTEX | (mode == Mode::read_write ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY);
    if (mode == Mode::read_alone) vfs = "unix-none";
    if (mode == Mode::immutable) {
        flags |= SQLITE_OPEN_URI;
        name = fmt::format("file:%{:02x}?immutable=1", fmt::join(std::as_bytes(std::span{name}), "%"));
    }
    sqlite3* connection = nullptr;
    const int result = sqlite3_open_v2(name.c_str(), &connection, flags, vfs);
    connection_.reset(connection);
    check(result);
    // Or else the last to close would checkpoint, outside any turn, and delete the log with its reserve.
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
    if (mode == Mode::read_alone) execute("PRAGMA locking_mode=EXCLUSIVE");
}

Query Database::query_with(const char* sql, std::span<const Value> values) {
    Query started{*this, prepared(sql)};
    int index = 0;
    for (const Value& value : values) started.bind(++index, value);
    return started;
}

void Database::execute(const char* script) {
    check(sqlite3_exec(handle(), script, nullptr, nullptr, nullptr));
}

void Database::set_patience(Duration patience) {
    sqlite3_busy_timeout(handle(),
                         static_cast<int>(std::min<std::int64_t>(patience.count() / 1000, INT_MAX)));
}

std::int64_t Database::total_changes() const {
    return sqlite3_total_changes64(handle());
}

std::int64_t Database::changes() const {
    return sqlite3_changes64(handle());
}

sqlite3_stmt* Database::prepared(const char* sql) {
    if (const auto known = statements_.find(sql); known != statements_.end()) return known->second.get();
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(handle(), sql, -1, &statement, nullptr));
    return statements_.try_emplace(sql, statement, sqlite3_finalize).first->second.get();
}

void Database::check(int result) const {
    switch (result & 0xff) {
        case SQLITE_OK: return;
        case SQLITE_NOMEM: throw std::bad_alloc{};
        case SQLITE_FULL: throw Failure::from_errno(ENOSPC, "write", path_);
        case SQLITE_READONLY:
        case SQLITE_PERM:
            // SQLite takes any failure to open a file for writing as a lack of permission.
            for (const char* suffix : {"", "-wal", "-shm"})
                if (const Path file = path_.native() + suffix;
                    ::access(file.c_str(), W_OK) != 0 && errno != ENOENT)
                    throw Failure::from_errno(errno, "write", file);
            throw Failure::from_errno(EIO, "write", path_);
        case SQLITE_BUSY:
        case SQLITE_PROTOCOL: busy();
        case SQLITE_IOERR:
        case SQLITE_CANTOPEN: {
            const int number = sqlite3_system_errno(handle());
            throw Failure::from_errno(number != 0 ? number : EIO, "read or write", path_);
        }
        default: damaged(sqlite3_errmsg(handle()));
    }
}

void Database::busy() const {
    throw Failure{Failure::Kind::busy,
                  fmt::format("{} is held by another program, such as sqlite3", path_.native())};
}

void Database::damaged(std::string_view detail) const {
    throw Failure{Failure::Kind::damaged, fmt::format("the store {} is damaged: {}", path_.native(), detail)};
}

}  // namespace qm::storage

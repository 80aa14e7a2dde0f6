#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "storage/failure.h"
#include "storage/files/file.h"

struct sqlite3;
struct sqlite3_stmt;

namespace qm::storage {

class Database;

/// Bytes to bind as a blob. A plain string is bound as text.
struct Blob {
    std::string_view bytes;
};

/// For a column that may hold NULL, an integer or a blob.
using Value = std::variant<std::monostate, std::int64_t, std::string>;

/// One run of a statement. What is bound must outlive it, and what it returns lives until its next step.
class Query {
public:
    Query(Database& database, sqlite3_stmt* statement) : database_(database), statement_(statement) {}
    Query(Query&& other) noexcept
        : database_(other.database_), statement_(std::exchange(other.statement_, nullptr)) {}
    ~Query();

    /// Moves to the next row; false at the end.
    bool step();
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] std::string_view bytes(int column) const;
    [[nodiscard]] Value value(int column) const;

private:
    friend class Database;

    void bind(int index, std::int64_t value);
    void bind(int index, std::same_as<Value> auto const& value) { bind_value(index, value); }
    void bind_value(int index, const Value& value);
    void bind(int index, std::string_view text);
    void bind(int index, Blob blob);

    Database& database_;
    sqlite3_stmt* statement_;
};

/// A SQLite connection. Every error becomes a Failure.
class Database {
public:
    enum class Mode {
        read_write,
        read,
        /// Reads the file and its log with no lock and no shared memory, which it may be unable to create.
        read_alone,
        /// Reads the file alone, and nothing beside it.
        immutable,
    };

    /// Opens a file that exists, or ":memory:".
    explicit Database(const Path& path, Mode mode = Mode::read_write);

    /// `sql` must be a literal: its address keys the cache of prepared statements.
    template <class... Values>
    Query query(const char* sql, const Values&... values) {
        Query started{*this, prepared(sql)};
        [[maybe_unused]] int index = 0;
        (started.bind(++index, values), ...);
        return started;
    }
    /// Runs a statement that returns nothing, and returns how many rows it changed.
    template <class... Values>
    std::int64_t run(const char* sql, const Values&... values) {
        query(sql, values...).step();
        return changes();
    }
    /// Runs several statements, and keeps none.
    void execute(const char* script);

    /// The first column of a statement's first row, or 0.
    template <class... Values>
    std::int64_t number(const char* sql, const Values&... values) {
        Query row = query(sql, values...);
        return row.step() ? row.integer(0) : 0;
    }
    /// Runs a statement with these values.
    Query query_with(const char* sql, std::span<const Value> values);
    /// How long to wait for a program, such as sqlite3, that does not take turns as qmkit's commands do.
    void set_patience(Duration patience);
    /// How many rows the connection has ever changed.
    [[nodiscard]] std::int64_t total_changes() const;

    /// The version of its format, which decides what checksums its rows have: see `check_format`.
    [[nodiscard]] int format() const { return format_; }
    void set_format(int version) { format_ = version; }
    /// For what SQLite has no call for.
    [[nodiscard]] const File& file() const { return *file_; }
    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] sqlite3* handle() const { return connection_.get(); }
    /// Throws the Failure for a SQLite result other than success.
    void check(int result) const;
    [[noreturn]] void busy() const;
    [[noreturn]] void damaged(std::string_view detail) const;

private:
    sqlite3_stmt* prepared(const char* sql);
    [[nodiscard]] std::int64_t changes() const;

    Path path_;
    int format_ = 2;
    std::shared_ptr<const File> file_;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
    std::map<const char*, std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>> statements_;
};

}  // namespace qm::storage

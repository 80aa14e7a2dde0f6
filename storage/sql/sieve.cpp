#include "storage/sql/sieve.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "storage/sql/checksum.h"
#include "storage/sql/row_key.h"

namespace qm::storage {
namespace {

constexpr std::int64_t sieve_parts = 256;
/// A window with fewer is searched as quickly as it is sifted.
constexpr std::size_t least_sifted = 2048;

/// The two bytes of a fingerprint that follow its first. One search in 256 meets a window's by chance.
using SieveMark = std::uint16_t;
using SieveParts = std::array<std::vector<SieveMark>, sieve_parts>;

std::size_t part_of(std::string_view fingerprint) {
    return static_cast<std::uint8_t>(fingerprint[0]);
}

SieveMark mark_of(std::string_view fingerprint) {
    SieveMark mark = 0;
    std::memcpy(&mark, &fingerprint[1], sizeof mark);
    return mark;
}

std::int64_t part_key(const SieveWindow& window, std::size_t part = 0) {
    return window.number * sieve_parts + static_cast<std::int64_t>(part);
}

/// Calls `visit` with the index's entry for each row of the window that has fingerprints, while it returns
/// true.
void for_each_fingerprinted(Database& database, const SieveWindow& window, const auto& visit) {
    const std::string from = RowKey::blob_start(window.start()), to = RowKey::blob_start(window.end());
    Query rows =
        database.query("SELECT correl_key FROM segment WHERE lane=? AND correl_key>=? AND correl_key<?",
                       window.lane, Blob{from}, Blob{to});
    while (rows.step() && visit(rows.bytes(0))) continue;
}

SieveParts parts_of(Database& database, const SieveWindow& window) {
    SieveParts parts;
    for_each_fingerprinted(database, window, [&](std::string_view blob) {
        for (std::size_t at = sizeof(Position); at + RowKey::fingerprint_bytes <= blob.size();
             at += RowKey::fingerprint_bytes)
            parts[part_of(blob.substr(at))].push_back(mark_of(blob.substr(at)));
        return true;
    });
    return parts;
}

/// `row` has the columns of the table `sieve`. Nothing if it is damaged.
std::optional<std::vector<SieveMark>> read_marks(const Query& row) {
    const std::string_view bytes = row.bytes(3);
    if (row.integer(2) != checksum_of(bytes, row.integer(0), row.integer(1))) return std::nullopt;
    std::vector<SieveMark> marks(bytes.size() / sizeof(SieveMark));
    bytes.copy(reinterpret_cast<char*>(marks.data()), marks.size() * sizeof(SieveMark));
    return marks;
}

/// Returns whether there was one.
bool erase_sieve(Database& database, const SieveWindow& window) {
    return database.run("DELETE FROM sieve WHERE lane=? AND part>=? AND part<?", window.lane,
                        part_key(window), part_key(window, sieve_parts)) > 0;
}

}  // namespace

void write_sieve(Database& database, const SieveWindow& window) {
    const SieveParts parts = parts_of(database, window);
    std::size_t total = 0;
    for (const auto& marks : parts) total += marks.size();
    if (total < least_sifted) return;
    for (std::size_t part = 0; part < parts.size(); ++part) {
        const std::string_view bytes{reinterpret_cast<const char*>(parts[part].data()),
                                     parts[part].size() * sizeof(SieveMark)};
        const std::int64_t key = part_key(window, part);
        database.run("REPLACE INTO sieve VALUES(?,?,?,?)", window.lane, key,
                     checksum_of(bytes, window.lane, key), Blob{bytes});
    }
}

void renew_sieve(Database& database, const SieveWindow& window) {
    if (erase_sieve(database, window)) write_sieve(database, window);
}

void erase_unused_sieve(Database& database, const SieveWindow& window) {
    bool used = false;
    for_each_fingerprinted(database, window, [&](std::string_view /*blob*/) { return !(used = true); });
    if (!used) erase_sieve(database, window);
}

std::optional<PositionRange> sift(Database& database, LaneId lane, PositionRange within,
                                  std::string_view fingerprint) {
    if (database.format() == 1) return within.start < within.end ? std::optional{within} : std::nullopt;
    while (within.start < within.end) {
        const auto window = SieveWindow::at(lane, within.start);
        const std::int64_t key = part_key(window, part_of(fingerprint));
        Query row =
            database.query("SELECT * FROM sieve WHERE lane=? AND part>=? ORDER BY part LIMIT 1", lane, key);
        if (!row.step()) return within;
        const auto marks = read_marks(row);
        if (!marks || row.integer(1) < key) return within;
        if (row.integer(1) > key || std::ranges::count(*marks, mark_of(fingerprint)) > 0) {
            const Position next_sieve = SieveWindow{lane, row.integer(1) / sieve_parts}.start();
            return PositionRange{within.start, std::min(within.end, std::max(window.end(), next_sieve))};
        }
        within.start = window.end();
    }
    return std::nullopt;
}

std::vector<SieveWindow> faulty_sieves(Database& database) {
    std::vector<SieveWindow> faulty;
    if (database.format() == 1) return faulty;
    std::optional<SieveWindow> present;
    SieveParts needed;
    for (Query rows = database.query("SELECT * FROM sieve ORDER BY lane,part"); rows.step();) {
        const SieveWindow window{rows.integer(0), rows.integer(1) / sieve_parts};
        auto marks = read_marks(rows);
        if (marks && std::exchange(present, window) != window) needed = parts_of(database, window);
        if (marks) std::ranges::sort(*marks);
        const auto is_held = [&](SieveMark mark) { return std::ranges::binary_search(*marks, mark); };
        const bool sound =
            marks && std::ranges::all_of(needed[static_cast<std::uint8_t>(rows.integer(1))], is_held);
        if (!sound && (faulty.empty() || faulty.back() != window)) faulty.push_back(window);
    }
    return faulty;
}

}  // namespace qm::storage

#include "storage/upkeep/raw_rows.h"

#include <algorithm>

#include "storage/sql/schema.h"

namespace qm::storage {
namespace {

/// An overflow page starts with a page number, so no message can pass for a page of one of these types.
enum PageType : char { index_interior = 2, table_interior = 5, index_leaf = 10, table_leaf = 13 };

/// Above the largest row that a store has.
constexpr std::uint64_t max_payload = 64 << 20;

[[noreturn]] void unreadable() {
    throw Failure{Failure::Kind::damaged, "a page cannot be read"};
}

/// Takes numbers and bytes off the front of some bytes.
class CellReader {
public:
    explicit CellReader(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] std::size_t left() const { return rest_.size(); }
    std::string_view take(std::uint64_t count) {
        if (count > rest_.size()) unreadable();
        return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    }
    std::uint64_t unsigned_number(std::size_t length) {
        std::uint64_t number = 0;
        for (const char byte : take(length)) number = number << 8 | static_cast<std::uint8_t>(byte);
        return number;
    }
    std::int64_t signed_number(std::size_t length) {
        const std::size_t unused = 64 - 8 * length;
        return static_cast<std::int64_t>(unsigned_number(length) << unused) >> unused;
    }
    std::uint64_t varint() {
        std::uint64_t number = 0;
        for (int count = 0; count < 8; ++count) {
            const std::uint64_t byte = unsigned_number(1);
            number = number << 7 | (byte & 0x7f);
            if (byte < 0x80) return number;
        }
        return number << 8 | unsigned_number(1);
    }

private:
    std::string_view rest_;
};

std::vector<Value> columns_of(std::string_view payload) {
    CellReader values{payload};
    CellReader types{values.take(CellReader{payload}.varint())};
    types.varint();
    std::vector<Value> columns;
    while (types.left() > 0) {
        const std::uint64_t type = types.varint();
        if (type >= 12) {
            columns.emplace_back(std::string{values.take((type - 12) / 2)});
        } else if (type == 8 || type == 9) {
            columns.emplace_back(static_cast<std::int64_t>(type - 8));
        } else if (type >= 1 && type <= 7) {
            columns.emplace_back(values.signed_number(type <= 4 ? type : type == 5 ? 6 : 8));
        } else {
            columns.emplace_back();
        }
    }
    return columns;
}

class RowScan {
public:
    RowScan(const Pages& pages, const std::function<void(RawRow&)>& visit)
        : pages_(pages),
          visit_(visit),
          last_root_(pages.page_size() == page_bytes ? last_root_page : last_root_page_of_format_1),
          seen_(std::max(pages.count(), last_root_) + std::size_t{1}) {}

    std::uint64_t run() {
        for (Pages::Number root = 2; root <= last_root_; ++root) walk(root);
        const bool intact = faults_ == 0;
        const bool knows_free_pages = pass_over_free_pages();
        doubtful_ = !knows_free_pages;
        for (Pages::Number number = last_root_; !intact && number <= pages_.count(); ++number)
            if (!seen_[number] && is_tree_page(pages_.read(number))) read_cut_off_page(number);
        return faults_;
    }

    void walk(Pages::Number root) {
        for (std::vector<Pages::Number> waiting{root}; !waiting.empty();) {
            const Pages::Number number = waiting.back();
            waiting.pop_back();
            if (damage_in([&] { read_page(number, waiting); })) ++faults_;
        }
    }

private:
    static bool is_tree_page(std::string_view page) {
        return !page.empty() && (page[0] == index_interior || page[0] == table_interior ||
                                 page[0] == index_leaf || page[0] == table_leaf);
    }

    /// Counts them as seen. Returns false, and counts none, if their list is damaged.
    bool pass_over_free_pages() {
        std::vector<Pages::Number> free;
        const bool listed = !damage_in([&] {
            const std::string first = pages_.read(1);
            CellReader header{first};
            header.take(32);
            auto trunk = static_cast<Pages::Number>(header.unsigned_number(4));
            const std::uint64_t expected = std::min<std::uint64_t>(header.unsigned_number(4), seen_.size());
            while (trunk != 0 && free.size() <= expected) {
                const std::string page = pages_.read(free.emplace_back(trunk));
                CellReader list{page};
                trunk = static_cast<Pages::Number>(list.unsigned_number(4));
                for (std::uint64_t leaves = list.unsigned_number(4); leaves > 0; --leaves)
                    free.push_back(static_cast<Pages::Number>(list.unsigned_number(4)));
            }
            if (free.size() != expected) unreadable();
        });
        for (const Pages::Number number : free)
            if (listed && number < seen_.size()) seen_[number] = true;
        return listed;
    }

    /// Its children are found in their turn, like it.
    void read_cut_off_page(Pages::Number number) {
        std::vector<Pages::Number> children;
        if (damage_in([&] { read_page(number, children); }) && !doubtful_) ++faults_;
    }

    void read_page(Pages::Number number, std::vector<Pages::Number>& children) {
        if (number >= seen_.size() || seen_[number]) unreadable();
        const std::string page = pages_.read(number);
        if (!is_tree_page(page)) unreadable();
        seen_[number] = true;
        const auto type = static_cast<PageType>(page[0]);
        const bool interior = type == index_interior || type == table_interior;
        CellReader header{page};
        header.take(3);
        const std::uint64_t cells = header.unsigned_number(2);
        header.take(3);
        if (interior) children.push_back(static_cast<Pages::Number>(header.unsigned_number(4)));
        bool whole = true;
        for (std::uint64_t index = 0; index < cells; ++index) {
            CellReader cell{page};
            const std::uint64_t offset = header.unsigned_number(2);
            std::optional<RawRow> row;
            whole &= !damage_in([&] {
                cell.take(offset);
                if (interior) children.push_back(static_cast<Pages::Number>(cell.unsigned_number(4)));
                if (type != table_interior) row = read_row(cell, type == table_leaf);
            });
            if (row) visit_(*row);
        }
        if (!whole) unreadable();
    }

    /// A long row goes on in a chain of overflow pages.
    RawRow read_row(CellReader& cell, bool has_id) const {
        const std::uint64_t usable = pages_.page_size(), least_local = (usable - 12) * 32 / 255 - 23;
        const std::uint64_t most_local = has_id ? usable - 35 : (usable - 12) * 64 / 255 - 23;
        const std::uint64_t size = cell.varint();
        if (size > max_payload) unreadable();
        RawRow row{.doubtful = doubtful_};
        if (has_id) row.id = static_cast<std::int64_t>(cell.varint());
        std::uint64_t local = size <= most_local ? size : least_local + (size - least_local) % (usable - 4);
        if (local > most_local) local = least_local;
        std::string payload{cell.take(local)};
        for (std::uint64_t next = local < size ? cell.unsigned_number(4) : 0; payload.size() < size;) {
            const std::string page = pages_.read(static_cast<Pages::Number>(next));
            CellReader more{page};
            next = more.unsigned_number(4);
            payload += more.take(std::min<std::uint64_t>(more.left(), size - payload.size()));
        }
        row.columns = columns_of(payload);
        return row;
    }

    const Pages& pages_;
    const std::function<void(RawRow&)>& visit_;
    Pages::Number last_root_;
    std::vector<bool> seen_;
    bool doubtful_ = false;
    std::uint64_t faults_ = 0;
};

}  // namespace

std::uint64_t scan_rows(const Pages& pages, const std::function<void(RawRow&)>& visit) {
    return RowScan{pages, visit}.run();
}

void scan_table(const Pages& pages, Pages::Number root, const std::function<void(RawRow&)>& visit) {
    RowScan{pages, visit}.walk(root);
}

}  // namespace qm::storage

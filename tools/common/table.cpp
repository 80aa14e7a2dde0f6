#include "tools/common/table.h"

#include <algorithm>

#include "libqm/base/text.h"
#include "tools/common/output.h"

namespace qm::cli {
namespace {

constexpr std::size_t rows_per_page = 1000;

std::size_t count_characters(std::string_view utf8) {
    return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

}  // namespace

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)), widths_(columns_.size()) {}

void Table::add(std::vector<Cell> row) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        std::string& text = row.at(i).text;
        if (widths_[i] == 0 && (!text.empty() || !columns_[i].optional)) {
            widths_[i] = std::max<std::size_t>(columns_[i].heading.size(), 1);
            headings_due_ = true;
        }
        text = text.empty() ? "-" : printable(text);
        if (widths_[i] > 0) widths_[i] = std::max(widths_[i], count_characters(text));
    }
    rows_.push_back(std::move(row));
    if (rows_.size() == rows_per_page) print();
}

void Table::print() {
    if (headings_due_) {
        std::vector<Cell> headings;
        for (const auto& column : columns_) headings.emplace_back(column.heading, Colour::bold);
        print_row(headings);
        headings_due_ = false;
    }
    for (const auto& row : rows_) print_row(row);
    rows_.clear();
}

void Table::print_row(const std::vector<Cell>& row) const {
    std::string line;
    std::size_t gap = 0;  // written only before further text, so that no line ends in blanks
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        if (widths_[i] == 0) continue;
        const std::size_t padding = widths_[i] - count_characters(row[i].text);
        const bool right = columns_[i].align == Align::right;
        line.append(gap + (right ? padding : 0), ' ');
        line += painted(row[i].text, row[i].colour);
        gap = 2 + (right ? 0 : padding);
    }
    line += '\n';
    write(line);
}

}  // namespace qm::cli

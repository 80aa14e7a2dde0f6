#include "tools/common/table.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "libqm/base/text.h"
#include "tools/common/output.h"
#include "tools/common/screen.h"

namespace qm::cli {
namespace {

constexpr std::size_t rows_per_page = 1000;
constexpr std::size_t column_gap = 2;
constexpr std::size_t least_prose_width = 14;
constexpr std::size_t least_name_width = 6;

std::size_t cell_width(std::string_view utf8) {
    if (is_terminal(Stream::output)) return display_width(utf8);
    return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

const std::string& brief_text(const Table::Cell& cell) {
    return cell.brief.empty() ? cell.text : cell.brief;
}

}  // namespace

std::size_t Table::Layout::total() const {
    std::size_t sum = 0;
    for (const std::size_t width : widths) sum += width > 0 ? width + column_gap : 0;
    return sum - std::min(sum, column_gap);
}

Table::Table(std::vector<Column> columns)
    : columns_(std::move(columns)),
      whole_{std::vector<std::size_t>(columns_.size())},
      brief_{whole_.widths, true} {}

Table::Cell Table::heading(std::size_t column) const {
    return {columns_[column].heading, Colour::bold, columns_[column].brief_heading};
}

void Table::measure(std::size_t column, const Cell& cell) {
    whole_.widths[column] = std::max({whole_.widths[column], cell_width(cell.text), std::size_t{1}});
    if (is_terminal(Stream::output))
        brief_.widths[column] = std::max(brief_.widths[column], cell_width(brief_text(cell)));
}

void Table::add(std::vector<Cell> row) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        Cell& cell = row.at(i);
        if (whole_.widths[i] == 0 && (!cell.text.empty() || !columns_[i].optional)) {
            measure(i, heading(i));
            headings_due_ = true;
        }
        cell.text = cell.text.empty() ? "-" : printable(cell.text);
        cell.brief = printable(cell.brief);
        if (whole_.widths[i] > 0) measure(i, cell);
    }
    rows_.push_back(std::move(row));
    if (rows_.size() == rows_per_page) print();
}

void Table::narrow(Layout& layout, std::size_t room, Fit fit, std::size_t least) const {
    while (layout.total() > room) {
        std::size_t* widest = &least;
        for (std::size_t i = 0; i < columns_.size(); ++i)
            if (columns_[i].fit == fit && columns_[i].align == Align::left && layout.widths[i] > *widest)
                widest = &layout.widths[i];
        if (widest == &least) return;
        --*widest;
    }
}

Table::Layout Table::fitted(std::size_t room) const {
    if (whole_.total() <= room) return whole_;
    Layout uncut = brief_;
    Layout layout;
    for (std::size_t end = columns_.size();; uncut.widths[--end] = 0) {
        layout = uncut;
        narrow(layout, room, Fit::prose, least_prose_width);
        while (end > 0 && columns_[end - 1].fit != Fit::spare) --end;
        if (layout.total() <= room || end == 0) break;
    }
    narrow(layout, room, Fit::prose, least_name_width);
    narrow(layout, room, Fit::name, least_name_width);
    return layout;
}

void Table::print() {
    if (rows_.empty()) return;
    const std::optional<ScreenSize> screen = screen_size();
    Layout layout = screen ? fitted(screen->columns) : whole_;
    headings_due_ = headings_due_ || (screen && layout != layout_);
    layout_ = std::move(layout);
    if (std::exchange(headings_due_, false)) {
        std::vector<Cell> headings;
        for (std::size_t i = 0; i < columns_.size(); ++i) headings.push_back(heading(i));
        print_row(headings);
    }
    for (const auto& row : rows_) print_row(row);
    rows_.clear();
}

void Table::print_row(const std::vector<Cell>& row) const {
    std::string line;
    std::size_t gap = 0;  // written only before further text, so that no line ends in blanks
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        const std::size_t width = layout_.widths[i];
        if (width == 0) continue;
        const std::string text = layout_.brief ? cut_to_width(brief_text(row[i]), width) : row[i].text;
        const std::size_t padding = width - cell_width(text);
        const bool right = columns_[i].align == Align::right;
        line.append(gap + (right ? padding : 0), ' ');
        line += painted(text, row[i].colour);
        gap = column_gap + (right ? 0 : padding);
    }
    line += '\n';
    write(line);
}

}  // namespace qm::cli

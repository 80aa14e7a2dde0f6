#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "tools/common/terminal.h"

namespace qm::cli {

/// Aligned columns on standard output. Rows are printed a page at a time, so memory does not grow with them.
/// Control characters in cells become escapes, and an empty cell shows as "-".
///
/// A table that is too wide for the terminal is made to fit, in steps: cells take their brief forms, prose is
/// cut short, spare columns are left out from the right, and at last names are cut. A pipe gets it whole.
class Table {
public:
    enum class Align { left, right };
    /// What may be done to a column to make room. One that is aligned right is never cut.
    enum class Fit { name, prose, spare, whole };

    struct Column {
        std::string heading;
        Align align = Align::left;
        /// Left out until some row has text in it.
        bool optional = false;
        Fit fit = Fit::name;
        std::string brief_heading;
    };

    struct Cell {
        Cell(std::string content, Colour paint = Colour::none, std::string brief_form = {})
            : text(std::move(content)), colour(paint), brief(std::move(brief_form)) {}
        Cell(const char* content, Colour paint = Colour::none) : text(content), colour(paint) {}

        std::string text;
        Colour colour;
        /// Empty if it has no shorter form.
        std::string brief;
    };

    explicit Table(std::vector<Column> columns);

    /// One cell for each column.
    void add(std::vector<Cell> row);
    /// Prints the rows that are still held. A table without rows prints nothing.
    void print();

private:
    struct Layout {
        /// 0 for a column that is left out.
        std::vector<std::size_t> widths;
        bool brief = false;

        [[nodiscard]] std::size_t total() const;
        bool operator==(const Layout&) const = default;
    };

    void measure(std::size_t column, const Cell& cell);
    [[nodiscard]] Cell heading(std::size_t column) const;
    [[nodiscard]] Layout fitted(std::size_t room) const;
    /// Narrows the widest of the columns with this fit, down to `least`, until the layout fits.
    void narrow(Layout& layout, std::size_t room, Fit fit, std::size_t least) const;
    void print_row(const std::vector<Cell>& row) const;

    std::vector<Column> columns_;
    Layout whole_, brief_;
    /// That of the page last printed.
    Layout layout_;
    std::vector<std::vector<Cell>> rows_;
    bool headings_due_ = false;
};

}  // namespace qm::cli

#pragma once

#include <string>
#include <vector>

#include "tools/common/terminal.h"

namespace qm::cli {

/// Aligned columns on standard output. Rows are printed a page at a time, so memory does not grow with them.
/// Control characters in cells become escapes, and an empty cell shows as "-".
class Table {
public:
    enum class Align { left, right };

    struct Column {
        std::string heading;
        Align align = Align::left;
        /// Left out until some row has text in it.
        bool optional = false;
    };

    struct Cell {
        Cell(std::string content, Colour paint = Colour::none) : text(std::move(content)), colour(paint) {}
        Cell(const char* content, Colour paint = Colour::none) : text(content), colour(paint) {}

        std::string text;
        Colour colour;
    };

    explicit Table(std::vector<Column> columns);

    /// One cell for each column.
    void add(std::vector<Cell> row);
    /// Prints the rows that are still held. A table without rows prints nothing.
    void print();

private:
    void print_row(const std::vector<Cell>& row) const;

    std::vector<Column> columns_;
    std::vector<std::size_t> widths_;  // 0 while a column is left out
    std::vector<std::vector<Cell>> rows_;
    bool headings_due_ = false;
};

}  // namespace qm::cli

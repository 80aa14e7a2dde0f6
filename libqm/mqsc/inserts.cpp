#include "libqm/mqsc/inserts.h"

#include <fmt/format.h>

#include "libqm/mqsc/lexer.h"
#include "libqm/mqsc/script.h"

namespace qm::mqsc {

void fill_inserts(Statement& statement, const Inserts& inserts) {
    // From the back, so that the places of those still to do stay true.
    for (auto parameters = tokenize(statement.text).parameters; !parameters.empty(); parameters.pop_back()) {
        const Parameter& parameter = parameters.back();
        std::vector<std::string> quoted;
        bool changed = false;
        for (const std::string& value : parameter.values) {
            const std::string filled = with_inserts(value, inserts);
            changed = changed || filled != value;
            quoted.push_back(in_quotes(filled));
        }
        if (!changed) continue;
        const std::string text = fmt::format("{}({})", parameter.keyword, fmt::join(quoted, ","));
        const std::size_t new_end = parameter.begin + text.size();
        statement.text.replace(parameter.begin, parameter.end - parameter.begin, text);
        for (Statement::Piece& piece : statement.pieces)
            piece.offset = piece.offset >= parameter.end ? piece.offset - parameter.end + new_end
                                                         : std::min(piece.offset, new_end);
    }
}

}  // namespace qm::mqsc

#include "tools/common/preview.h"

#include <algorithm>

#include "libqm/base/clock.h"
#include "libqm/base/excerpt.h"
#include "libqm/base/text.h"
#include "libqm/queues/id_set.h"

namespace qm::cli {

std::string preview(std::string_view text) {
    return excerpt(text, 60);
}

Duration age_of(Time time) {
    return std::max(current_time() - time, Duration{0});
}

std::string age_text(Time time) {
    return time == Time{} ? "" : to_string(age_of(time));
}

Table::Cell id_cell(const MessageId& id) {
    return {to_hex(id), Colour::dim, is_terminal(Stream::output) ? short_id(id) : ""};
}

Table::Cell reason_cell(Reason reason, Colour colour) {
    constexpr std::string_view prefix = "MQRC_";
    Table::Cell cell{to_string(reason), colour};
    if (const std::size_t at = cell.text.find(prefix); at != std::string::npos)
        cell.brief = std::string{cell.text}.erase(at, prefix.size());
    return cell;
}

Table::Cell time_cell(Time time) {
    const std::string exact = to_string(time);
    const std::string text = exact.substr(0, exact.find('.')) + "Z";
    const bool today = exact.starts_with(to_string(current_time()).substr(0, exact.find('T')));
    return {text, Colour::none,
            today ? text.substr(text.find('T') + 1) : text.substr(0, text.rfind(':')) + "Z"};
}

}  // namespace qm::cli

#include "tools/qmbrowse/views.h"

#include "libqm/base/clock.h"
#include "libqm/base/report_options.h"
#include "libqm/base/text.h"
#include "libqm/formats/hex_rows.h"
#include "tools/common/output.h"
#include "tools/common/preview.h"

namespace qm::cli {
namespace {

std::string destination_text(const Descriptor& descriptor) {
    if (descriptor.dead_letter) return to_string(descriptor.dead_letter->destination);
    return descriptor.transmission ? to_string(descriptor.transmission->destination) : "";
}

std::string properties_text(const Descriptor& descriptor) {
    std::string text;
    for (const auto& [name, value, type] : descriptor.properties)
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name,
                            type == PropertyType::null ? "null" : value);
    return preview(text);
}

/// What a report says, or which reports a message asks for.
std::string report_text(const Descriptor& descriptor) {
    if (descriptor.message_type == report_message_type) return to_string(Reason{descriptor.feedback});
    return descriptor.report != 0 ? "asks " + report_option_words(descriptor.report) : "";
}

/// The group's id without its padding, or the end of a long one, and the message's place in it.
std::string group_text(const Descriptor& descriptor) {
    constexpr std::size_t max_digits = 16;
    if (!descriptor.is_in_group()) return "";
    std::string id = to_hex(descriptor.group_id);
    while (id.size() > 2 && id.ends_with("00")) id.resize(id.size() - 2);
    if (id.size() > max_digits) id = "…" + id.substr(id.size() - max_digits);
    return fmt::format("{} #{}{}", id, descriptor.sequence_number,
                       descriptor.is_last_in_group() ? " last" : "");
}

}  // namespace

MessageTable::MessageTable()
    : table_({{.heading = "OFFSET", .align = Table::Align::right, .optional = true},
              {.heading = "ID", .fit = Table::Fit::whole},
              {"PRI", Table::Align::right},
              {"AGE", Table::Align::right},
              {.heading = "DUE", .optional = true},
              {"BYTES", Table::Align::right},
              {.heading = "REASON", .optional = true, .fit = Table::Fit::prose},
              {.heading = "DESTINATION", .optional = true},
              {.heading = "TOPIC", .optional = true},
              {.heading = "GROUP", .optional = true},
              {.heading = "REPORT", .optional = true, .fit = Table::Fit::prose},
              {.heading = "PROPERTIES", .optional = true, .fit = Table::Fit::spare},
              {.heading = "BODY", .fit = Table::Fit::prose}}) {}

void MessageTable::add(const Message& message) {
    const Descriptor& descriptor = message.descriptor;
    const Time now = current_time();
    table_.add({message.offset ? fmt::to_string(*message.offset) : "",
                id_cell(message.id),
                fmt::to_string(descriptor.priority),
                to_string(age_of(descriptor.put_time)),
                descriptor.due > now ? "in " + to_string(descriptor.due - now) : "",
                fmt::to_string(message.body.size()),
                descriptor.dead_letter ? reason_cell(Reason{descriptor.dead_letter->reason}) : "",
                {destination_text(descriptor), Colour::cyan},
                descriptor.publication.topic,
                group_text(descriptor),
                report_text(descriptor),
                properties_text(descriptor),
                preview(message.body)});
}

void print_hex(const Message& message) {
    println("{}  {}  format {}  ccsid {}", painted(to_hex(message.id), Colour::bold),
            counted(message.body.size(), "byte"),
            message.descriptor.format.empty() ? "MQNONE" : printable(message.descriptor.format),
            message.descriptor.ccsid);
    std::string line;
    for (std::uint32_t offset = 0; offset < message.body.size(); offset += hex_row_bytes) {
        const std::string_view bytes = message.body.substr(offset, hex_row_bytes);
        const HexRow row{offset, bytes};
        line.assign(row.offset()).append(": ").append(row.groups()).append("  ");
        write(line.append(row.characters().substr(0, bytes.size())) += '\n');
    }
    write("\n");
}

}  // namespace qm::cli

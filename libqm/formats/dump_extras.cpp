#include "libqm/formats/dump_extras.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "libqm/headers/rfh2.h"
#include "storage/codec.h"

namespace qm::ibm {
namespace {

constexpr std::int64_t extras_version = 1;
/// It holds any descriptor that can be put. Decoding takes far more memory than the line does.
constexpr std::size_t longest_extras_line = 1 << 20;

}  // namespace

std::string extras_line(const Descriptor& descriptor) {
    const bool has_detail = descriptor.dead_letter && !descriptor.dead_letter->detail.empty();
    const bool has_hops = descriptor.transmission && descriptor.transmission->hops > 0;
    Descriptor extras{.properties = descriptor.properties, .earlier_failures = descriptor.earlier_failures};
    extras.recovery = {.retries = descriptor.recovery.retries,
                       .last_refusal = descriptor.recovery.last_refusal,
                       .edited = descriptor.recovery.edited};
    extras.due = descriptor.due;
    if (has_detail) extras.dead_letter = {.detail = descriptor.dead_letter->detail};
    if (has_hops) extras.transmission = {.hops = descriptor.transmission->hops};
    static const Descriptor none;
    if (extras == none) return {};
    return fmt::format("{}{} {}\n", extras_prefix, extras_version, to_base64(storage::encode(extras)));
}

Descriptor read_extras(std::string_view line) {
    line.remove_prefix(extras_prefix.size());
    line = line.substr(0, line.find_last_not_of(" \t") + 1);
    const std::size_t blank = line.find(' ');
    const auto version = parse_integer(line.substr(0, blank));
    if (version > extras_version)
        throw Error(Exit::refused, "a newer qmkit wrote this line",
                    "Load it with that release, or a later one.");
    if (line.size() > longest_extras_line)
        throw Error(
            Exit::refused,
            fmt::format("the qmkit-extras line is longer than the limit of {} bytes", longest_extras_line),
            "Delete the line to load the message without it.");
    const auto bytes = from_base64(line.substr(blank + 1));
    try {
        if (version != extras_version || !bytes) storage::codec::malformed();
        return storage::decode<Descriptor>(*bytes);
    } catch (const storage::Failure&) {
        throw Error{Exit::refused, "the qmkit-extras line is damaged",
                    "Delete the line to load the message without it."};
    }
}

void restore_extras(Decoded& message, Descriptor&& extras) {
    Descriptor& descriptor = message.descriptor;
    if (descriptor.dead_letter && extras.dead_letter)
        descriptor.dead_letter->detail = extras.dead_letter->detail;
    if (descriptor.transmission && extras.transmission)
        descriptor.transmission->hops = extras.transmission->hops;
    descriptor.due = extras.due;
    descriptor.recovery = std::move(extras.recovery);
    descriptor.earlier_failures = std::move(extras.earlier_failures);
    descriptor.properties = std::move(extras.properties);
    if (descriptor.properties.empty() || descriptor.format != rfh2_format) return;
    if (const std::size_t size = rfh2_size(message.body)) {
        rfh2_content(message.body).describe(descriptor);
        message.body.remove_prefix(size);
    }
}

}  // namespace qm::ibm

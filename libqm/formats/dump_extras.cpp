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

/// Calls `visit(text, width, kept)` for each text that has a field of fixed width in IBM's structures.
/// `kept(extras)` is the same member of the extras.
void for_each_narrow_text(auto& descriptor, auto&& visit) {
    const auto own = [&](std::string Descriptor::*member, std::size_t width) {
        visit(
            descriptor.*member, width, [member](Descriptor & extras) -> auto& { return extras.*member; });
    };
    const auto address = [&](auto& value, auto kept) {
        visit(
            value.queue, 48, [&](Descriptor & extras) -> auto& { return kept(extras).queue; });
        visit(
            value.manager, 48, [&](Descriptor & extras) -> auto& { return kept(extras).manager; });
    };
    const auto made = [](auto& header) -> auto& {
        return header ? *header : header.emplace();
    };
    own(&Descriptor::format, 8);
    own(&Descriptor::user, 12);
    own(&Descriptor::put_appl_name, 28);
    own(&Descriptor::appl_identity_data, 32);
    own(&Descriptor::appl_origin_data, 4);
    address(
        descriptor.reply_to, [](Descriptor & extras) -> auto& { return extras.reply_to; });
    if (auto& header = descriptor.transmission)
        address(
            header->destination, [&](Descriptor & extras) -> auto& {
                return made(extras.transmission).destination;
            });
    if (auto& header = descriptor.dead_letter) {
        address(
            header->destination, [&](Descriptor & extras) -> auto& {
                return made(extras.dead_letter).destination;
            });
        visit(
            header->put_appl_name,
            28, [&](Descriptor & extras) -> auto& { return made(extras.dead_letter).put_appl_name; });
    }
}

/// A field that has been edited in the dump no longer holds the start of the whole text, and stays as it is.
void restore_cut_texts(Descriptor& descriptor, Descriptor& extras) {
    for_each_narrow_text(descriptor, [&](std::string& text, std::size_t width, auto kept) {
        const std::string& whole = kept(extras);
        const std::string_view cut = std::string_view{whole}.substr(0, width);
        if (whole.size() > width && text == cut.substr(0, cut.find_last_not_of(' ') + 1)) text = whole;
    });
}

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
    for_each_narrow_text(descriptor, [&](const std::string& text, std::size_t width, auto kept) {
        if (text.size() > width) kept(extras) = text;
    });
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
    if (!descriptor.properties.empty() && descriptor.format == rfh2_format) {
        if (const std::size_t size = rfh2_size(message.body)) {
            rfh2_content(message.body).describe(descriptor);
            message.body.remove_prefix(size);
        }
    }
    restore_cut_texts(descriptor, extras);
}

}  // namespace qm::ibm

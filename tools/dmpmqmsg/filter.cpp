#include "tools/dmpmqmsg/filter.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/clock.h"
#include "libqm/base/error.h"
#include "libqm/base/option_values.h"
#include "libqm/base/text.h"
#include "libqm/formats/ibm_message.h"
#include "libqm/headers/charset.h"
#include "libqm/headers/rfh2.h"
#include "tools/common/selection_options.h"

namespace qm::cli {
namespace {

std::string search_as_typed(const std::string& text) {
    return text;
}

std::string search_in_ebcdic(const std::string& text) {
    return Transcoder{{}, {500}}(text);
}

std::string search_in_hex(const std::string& text) {
    if (auto bytes = from_hex(text)) return std::move(*bytes);
    throw Error(Exit::usage, fmt::format("'{}' is not pairs of hex digits", text));
}

/// [[DAYS:]HOURS:]MINUTES
std::optional<Duration> parse_age(std::string_view text) {
    if (text.empty()) return std::nullopt;
    std::chrono::minutes age{0};
    for (const int unit : {1, 60, 24 * 60}) {
        const std::size_t colon = text.rfind(':');
        age += std::chrono::minutes{unit * parse_number("-T", text.substr(colon + 1), 0, 99'999'999 / unit)};
        if (colon == std::string_view::npos) return age;
        text = text.substr(0, colon);
    }
    throw Error(Exit::usage, "-T takes ages as [[DAYS:]HOURS:]MINUTES");
}

bool data_holds(const ibm::Message& message, std::string_view bytes) {
    if (message.body.find(bytes) != std::string_view::npos) return true;
    return !message.headers.empty() &&
           (message.headers + std::string(message.body.substr(0, bytes.size()))).find(bytes) !=
               std::string::npos;
}

}  // namespace

void DumpFilter::add_to(Command& command) {
    using Text = const std::string&;
    const auto search = [&](const char* name, const char* placeholder, auto encode, bool wanted,
                            const char* help) {
        command.option(
            name, placeholder,
            [=, this](Text text) {
                searches_.push_back({encode(text), wanted});
            },
            help);
    };
    command.group("Selection (all that are given must match)");
    command.option(
        "-r", "X|X..Y|X#N|#N", [this](Text text) { read_range(text); },
        "Messages at these places, counted from 1");
    search("-s", "TEXT", search_as_typed, true, "The data holds this text");
    search("-S", "TEXT", search_as_typed, false, "The data lacks this text");
    search("-e", "TEXT", search_in_ebcdic, true, "The data holds this text in EBCDIC");
    search("-E", "TEXT", search_in_ebcdic, false, "The data lacks this text in EBCDIC");
    search("-x", "HEX", search_in_hex, true, "The data holds these bytes");
    search("-X", "HEX", search_in_hex, false, "The data lacks these bytes");
    command.option(
        "-g", "[x]m|c|gID", [this](Text text) { read_id(text); },
        "The message (m), correlation (c) or group (g) id is this text, or after x these hex digits");
    command.option(
        "-T", "AGE[,AGE]", [this](Text text) { read_ages(text); },
        "Older than the first age and younger than the second, each [[DAYS:]HOURS:]MINUTES");
    command.option(
        "--where", "SELECTOR", [this](Text text) { selectors_.emplace_back(text, Selector::Typing::loose); },
        "This JMS selector is true of the message");
}

Selection DumpFilter::selection() const {
    Selection selection{.older_than = older_than_, .range = range_};
    if (tests_messages())
        selection.message_test = [this](const Message& message) { return matches(message); };
    return selection;
}

bool DumpFilter::matches(const Message& message) const {
    if (!tests_messages()) return true;
    const Time now = current_time();
    const Time put_time = message.descriptor.put_time;
    if ((older_than_ || younger_than_) && put_time == Time{}) return false;
    if ((older_than_ && now - put_time < older_than_) || (younger_than_ && now - put_time > younger_than_))
        return false;

    if (!selectors_.empty()) {
        const Descriptor selectable = ibm::with_header_properties(message.descriptor, message.body);
        for (const Selector& selector : selectors_)
            if (!selector.matches(selectable, message.id, now)) return false;
    }

    const ibm::Message seen = ibm::to_ibm(message, now);
    return std::ranges::all_of(
               ids_, [&](const IdMatch& match) { return seen.descriptor.id(match.field) == match.id; }) &&
           std::ranges::all_of(searches_, [&](const Search& search) {
               return data_holds(seen, search.bytes) == search.wanted;
           });
}

void DumpFilter::read_range(std::string_view text) {
    const std::size_t hash = text.find('#');
    if (hash == std::string_view::npos) {
        range_ = parse_range("-r", text);
        return;
    }
    const auto first =
        static_cast<std::uint64_t>(hash == 0 ? 1 : parse_number("-r", text.substr(0, hash), 1));
    range_ = {first, first + static_cast<std::uint64_t>(parse_number("-r", text.substr(hash + 1), 1)) - 1};
}

void DumpFilter::read_id(std::string_view text) {
    const bool hex = text.starts_with('x');
    if (hex) text.remove_prefix(1);
    const std::size_t which = std::string_view{"mcg"}.find(text.empty() ? ' ' : text.front());
    if (which == std::string_view::npos || text.size() < 2 || (!hex && text.size() - 1 > MessageId::size))
        throw Error(Exit::usage,
                    "-g takes m, c or g and then up to 24 characters, or xm, xc or xg and then hex digits");
    text.remove_prefix(1);
    const std::array fields{ibm::md::message_id, ibm::md::correl_id, ibm::md::group_id};
    std::string digits =
        hex ? std::string(text) : to_hex(std::string(text).append(MessageId::size - text.size(), ' '));
    // IBM's command takes any whole bytes, even those that parse_id would take for a counter.
    if (from_hex(digits) && digits.size() < 2 * MessageId::size) digits.resize(2 * MessageId::size, '0');
    ids_.push_back({fields[which], parse_id(digits)});
}

void DumpFilter::read_ages(std::string_view text) {
    const std::size_t comma = text.find(',');
    older_than_ = parse_age(text.substr(0, comma));
    if (comma != std::string_view::npos) younger_than_ = parse_age(text.substr(comma + 1));
    if (!older_than_ && !younger_than_) throw Error(Exit::usage, "-T needs an age");
}

bool DumpFilter::tests_messages() const {
    return !selectors_.empty() || !searches_.empty() || !ids_.empty() || older_than_ || younger_than_;
}

}  // namespace qm::cli

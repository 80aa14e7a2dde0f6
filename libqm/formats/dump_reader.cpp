#include "libqm/formats/dump_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "libqm/formats/dump_extras.h"
#include "storage/model/block.h"

namespace qm::ibm {
namespace {

constexpr std::size_t max_data_bytes = longest_body + (1 << 20);
constexpr std::size_t longest_usual_attribute = 80;

constexpr bool is_blank(char character) {
    return character == ' ' || character == '\t';
}

std::string_view without_blanks(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// What follows the first `count` characters, of which there may be fewer.
std::string_view after(std::string_view text, std::size_t count) {
    return text.substr(std::min(count, text.size()));
}

/// The letter that says what a line of a dump is, or 0 if it does not stand alone.
char kind_of(std::string_view line) {
    if (line.front() == '*') return '*';
    return line.size() == 1 || is_blank(line[1]) || line[1] == '\r' ? line.front() : '\0';
}

/// Without its heading, a dump starts with a descriptor, or with the comments that go before one.
bool starts_dump(std::string_view line) {
    if (!line.starts_with('*')) return kind_of(line) == 'A' || without_blanks(line) == "N";
    const std::string start = to_upper(without_blanks(after(line.substr(0, 20), 1)));
    return start.starts_with("DMPMQMSG") || start.starts_with("QLOAD") || start.starts_with("INDEX ") ||
           start.starts_with("AGE ") || line.starts_with(extras_prefix);
}

}  // namespace

std::optional<Decoded> DumpReader::next(Time now) {
    if (dialect_ == Dialect::unknown) read_heading();
    data_.clear();
    if (!(dialect_ == Dialect::dump ? read_dump_message() : read_listed_message())) return std::nullopt;

    Decoded message = from_ibm(descriptor_, data_, now);
    if (extras_) restore_extras(message, std::move(*extras_));
    extras_.reset();
    return message;
}

void DumpReader::advance() {
    while (ahead_ || (ahead_ = lines_())) {
        std::string_view line = ahead_->substr(0, ahead_->find('\n'));
        line.size() < ahead_->size() ? ahead_->remove_prefix(line.size() + 1) : ahead_.reset();
        const bool carriage_return = line.ends_with('\r');
        ++line_number_;
        // Each of the files that were joined into this one may have brought a mark.
        if (constexpr std::string_view mark = "\xEF\xBB\xBF"; line.starts_with(mark))
            line.remove_prefix(mark.size());
        if (dialect_ == Dialect::unknown) crlf_ = carriage_return;
        if (carriage_return && (crlf_ || !line.starts_with("T "))) line.remove_suffix(1);
        line_.emplace(line.data(), line.size());
        if (line.starts_with('*')) note_comment(line);
        if (!std::ranges::all_of(line, is_blank)) return;
        unended_ = false;
    }
    line_.reset();
    require_ended();
}

void DumpReader::note_comment(std::string_view line) {
    if (line.starts_with(end_line)) ends_messages_ = unended_ = false;
    if (!line.starts_with(own_heading)) return;
    require_ended();
    ends_messages_ = true;
}

void DumpReader::require_ended() const {
    if (unended_)
        refuse(fmt::format("the message that starts on line {} is cut short, as when an unload is killed",
                           message_line_),
               "Delete its lines: an unload leaves such a message on its queue. If it is whole, add an empty "
               "line after it.");
}

void DumpReader::read_heading() {
    advance();
    dialect_ = line_ && line_->starts_with("AMQSBCG0") ? Dialect::listing : Dialect::dump;
    if (!line_) return;
    if (dialect_ == Dialect::dump && !starts_dump(*line_))
        refuse("this is not a message dump",
               "A dump starts with '* DMPMQMSG', '* QLOAD', 'AMQSBCG0' or an A line.");
    if (line_->find('\r') < line_->size() - 1)
        refuse("carriage returns alone end the lines", R"(Convert the file first: tr '\r' '\n')");
}

bool DumpReader::read_dump_message() {
    for (; line_ && kind_of(*line_) == '*'; advance()) {
        try {
            if (line_->starts_with(extras_prefix)) extras_ = read_extras(*line_);
        } catch (const Error& error) {
            refuse(error.what(), error.cure());
        }
    }
    if (!line_) return false;

    message_line_ = line_number_;
    bool has_descriptor = false;
    bool has_data = false;
    for (; line_; advance()) {
        const char kind = kind_of(*line_);
        if (has_data && (kind == 'A' || kind == 'N' || line_->starts_with(extras_prefix))) break;
        if (kind == 'A' || (kind == 'N' && !has_descriptor)) {
            if (kind == 'A') read_attribute();
            has_descriptor = true;
        } else if (kind == 'X' || kind == 'S' || kind == 'T') {
            if (!has_descriptor)
                refuse("data comes before any descriptor", "Start a message with A lines or N.");
            read_data_line();
            has_data = true;
            unended_ = ends_messages_;
        } else if (kind == 'N') {
            break;
        } else if (kind != '*') {
            refuse("the line does not start with A, N, X, S, T or *, and a blank");
        }
    }
    if (!has_data)
        refuse(fmt::format("the message that starts on line {} has no data", message_line_),
               "The file may be cut short. An empty body is written as an X line without digits.");
    reset_members_not_seen();
    return true;
}

void DumpReader::read_attribute() {
    const std::string_view code = after(*line_, 2).substr(0, 3);
    const auto is_it = [&](const md::Member& member) { return member.code == code; };
    // Members nearly always come in order.
    const md::Member* member = &md::members[next_member_ % md::members.size()];
    if (!is_it(*member)) member = std::ranges::find_if(md::members, is_it);
    md::Member given = member != md::members.end() ? *member : md::Member{};
    if (const auto* as_text = std::ranges::find_if(md::text_members, is_it);
        as_text != md::text_members.end()) {
        given = *as_text;
        member = std::ranges::find(md::members, given.name, &md::Member::name);
    }
    if (member == md::members.end() || (line_->size() > 5 && !is_blank((*line_)[5])))
        refuse(fmt::format("'{}' names no field of a descriptor", line_->substr(0, 12)));
    const auto index = static_cast<std::size_t>(member - md::members.begin());
    if (members_seen_[index])
        refuse(fmt::format("{} is given twice", code), "The message before may have lost its data lines.");
    set_member(given, after(*line_, 6));
    members_seen_.set(index);
    next_member_ = index + 1;

    std::string& remembered = member_lines_[index];
    remembered.clear();
    if (line_->size() <= longest_usual_attribute && !line_->ends_with('\r'))
        remembered.append(*line_).append(crlf_ ? "\r\n" : "\n");
    skip_repeated_attributes();
}

void DumpReader::skip_repeated_attributes() {
    for (; ahead_ && next_member_ < md::members.size() && !members_seen_[next_member_]; ++next_member_) {
        const std::string& before = member_lines_[next_member_];
        if (before.empty() || !ahead_->starts_with(before)) return;
        ahead_->remove_prefix(before.size());
        ++line_number_;
        members_seen_.set(next_member_);
    }
}

void DumpReader::reset_members_not_seen() {
    const auto missing = members_seen_before_ & ~members_seen_;
    members_seen_before_ = std::exchange(members_seen_, {});
    for (std::size_t index = 0; missing.any() && index < missing.size(); ++index) {
        if (!missing[index]) continue;
        descriptor_.set_bytes(md::members[index].field, md::initial().bytes(md::members[index].field));
        member_lines_[index].clear();
    }
}

void DumpReader::set_member(const md::Member& member, std::string_view value) {
    if (member.kind == md::Kind::number) {
        const auto number = parse_integer(without_blanks(value));
        const bool is_version = member.field.offset == structure_version.offset;
        const bool is_expiry = member.field.offset == md::expiry.offset;
        if (!number || !std::in_range<std::int32_t>(*number) || (is_version && number != 1 && number != 2) ||
            (is_expiry && number < 1 && number != -1))
            refuse(fmt::format("{} cannot be '{}'", member.name, value.substr(0, 40)));
        return descriptor_.set_number(member.field, static_cast<std::int32_t>(*number));
    }
    if (member.kind != md::Kind::text) value = bytes_of(without_blanks(value));
    while (member.kind == md::Kind::text && !value.empty() && is_blank(value.back()) &&
           value.size() > member.field.size)
        value.remove_suffix(1);
    if (value.size() > member.field.size)
        refuse(fmt::format("{} is longer than {} bytes", member.name, member.field.size));
    descriptor_.set_bytes(member.field, value, member.kind == md::Kind::bytes ? '\0' : ' ');
}

void DumpReader::read_data_line() {
    const std::string_view rest = after(*line_, 2);
    if (line_->front() == 'T') {
        append_data(rest);
        append_data("\n");
    } else if (line_->front() == 'S') {
        read_string(without_blanks(rest));
    } else if (std::array<char, 64> row{}; rest.size() <= 2 * row.size() && decode_hex(rest, row.data())) {
        append_data({row.data(), rest.size() / 2});  // The usual line needs no trimming.
    } else {
        append_data(bytes_of(without_blanks(rest.substr(0, rest.find('<')))));
    }
}

void DumpReader::read_string(std::string_view quoted) {
    // IBM's dumps have a bare S line before a body that starts with an unprintable byte.
    if (quoted.empty()) return;
    if (!quoted.starts_with('"')) refuse("the text of an S line must be in double quotes");
    for (quoted.remove_prefix(1);;) {
        const std::size_t special = quoted.find_first_of("\"~");
        if (special == std::string_view::npos) refuse("the text has no closing quote");
        append_data(quoted.substr(0, special));
        quoted.remove_prefix(special);
        if (quoted == "\"") return;
        if (!quoted.starts_with("~\"") && !quoted.starts_with("~~"))
            refuse(R"(within the text, " and ~ must be written ~" and ~~)");
        append_data(quoted.substr(1, 1));
        quoted.remove_prefix(2);
    }
}

bool DumpReader::read_listed_message() {
    while (line_ && !without_blanks(*line_).starts_with("****Message descriptor") && !starts_dump(*line_))
        advance();
    if (!line_) return false;
    if (starts_dump(*line_)) {
        dialect_ = Dialect::dump;
        descriptor_ = md::initial();
        return read_dump_message();
    }
    message_line_ = line_number_;
    descriptor_ = md::initial();
    for (advance(); line_ && !without_blanks(*line_).starts_with("****"); advance())
        if (!without_blanks(*line_).starts_with("**")) read_listed_members();
    while (line_ && !without_blanks(*line_).starts_with("length - ")) {
        if (line_->find("MQGET of message") != std::string_view::npos) break;
        advance();
    }
    read_listed_rows();
    return true;
}

/// A line holds one or more of NAME : 12, NAME : 'text' and NAME : X'hex'. A value may be on the next line.
void DumpReader::read_listed_members() {
    std::string_view rest = without_blanks(*line_);
    if (rest.starts_with("StrucId")) rest = after(rest, rest.find("Version"));
    while (!rest.empty()) {
        const std::string_view name = without_blanks(rest.substr(0, rest.find(':')));
        const auto* member = std::ranges::find(md::text_members, name, &md::Member::name);
        if (member == md::text_members.end()) {
            member = std::ranges::find(md::members, name, &md::Member::name);
            if (member == md::members.end())
                refuse(fmt::format("'{}' names no field of a descriptor", name.substr(0, 40)));
        }
        rest = without_blanks(
            after(rest, rest.find(':') == std::string_view::npos ? rest.size() : rest.find(':') + 1));
        if (rest.empty()) {
            advance();
            rest = without_blanks(line_.value_or(""));
        }

        if (rest.starts_with("X'")) rest.remove_prefix(1);
        const bool quoted = rest.starts_with('\'');
        if (quoted) rest.remove_prefix(1);
        // Text may hold quotes, but has its full width unless a NUL ended it early.
        const bool full = member->kind == md::Kind::text && after(rest, member->field.size).starts_with('\'');
        const std::size_t end =
            full ? member->field.size : std::min(rest.find(quoted ? '\'' : ' '), rest.size());
        set_member(*member, rest.substr(0, end));
        rest = without_blanks(after(rest, end + 1));
    }
}

/// " length - 5 of 5 bytes", and then rows such as "00000000:  6865 6C6C 6F     'hello'".
void DumpReader::read_listed_rows() {
    const std::string_view heading =
        after(without_blanks(line_.value_or("")), std::string_view{"length - "}.size());
    const std::string_view shown = heading.substr(0, heading.find(' '));
    const auto length = parse_integer(shown);
    if (!length) refuse(fmt::format("the message that starts on line {} has no length", message_line_));
    if (heading.find(" of ") != std::string_view::npos && heading != fmt::format("{0} of {0} bytes", shown))
        refuse("amqsbcg listed only a part of this message", "Unload it with dmpmqmsg instead.");

    for (advance(); line_ && line_->find(':') == 8 && from_hex(line_->substr(0, 8)); advance()) {
        std::string digits{after(line_->substr(0, line_->find('\'')), 9)};
        std::erase_if(digits, is_blank);
        append_data(bytes_of(digits));
    }
    if (std::cmp_not_equal(data_.size(), *length))
        refuse(fmt::format("the message that starts on line {} has {} of its {} bytes", message_line_,
                           data_.size(), *length));
}

void DumpReader::append_data(std::string_view bytes) {
    if (data_.size() + bytes.size() > max_data_bytes)
        refuse(fmt::format("the message that starts on line {} is over the limit of 100 MB", message_line_));
    // Reserved memory costs nothing until it is used, whereas doubling would hold two copies.
    if (data_.size() + bytes.size() > std::max<std::size_t>(data_.capacity(), 4 << 20))
        storage::reserve_for_bodies(data_, max_data_bytes);
    data_ += bytes;
}

std::string_view DumpReader::bytes_of(std::string_view hex) {
    decoded_.resize(hex.size() / 2);
    if (!decode_hex(hex, decoded_.data()))
        refuse(fmt::format("'{}' is not pairs of hex digits", hex.substr(0, 70)));
    return decoded_;
}

void DumpReader::refuse_long_line() const {
    throw Error(Exit::refused, fmt::format("line {} of {} is longer than the limit of {} bytes",
                                           line_number_ + 1, name_, longest_line));
}

void DumpReader::refuse(std::string_view problem, std::string cure) const {
    throw Error(Exit::refused, fmt::format("line {} of {}: {}", line_number_, name_, problem),
                std::move(cure));
}

}  // namespace qm::ibm

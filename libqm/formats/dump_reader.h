#pragma once

#include <bitset>
#include <functional>
#include <optional>

#include "libqm/formats/ibm_message.h"

namespace qm::ibm {

/// Reads the files of IBM's dmpmqmsg and qload, and the output of amqsbcg.
class DumpReader {
public:
    /// Gives the next line, or several, without the last line feed but with any carriage returns.
    using Lines = std::function<std::optional<std::string_view>()>;

    /// The longest line that a dump can need: the largest message as one line of hex.
    static constexpr std::size_t longest_line = 2 * longest_body + (4 << 20);

    /// `name` is for errors.
    DumpReader(std::string name, Lines lines) : name_(std::move(name)), lines_(std::move(lines)) {}

    /// The next message, whose body is valid until the next call. Expiry is counted from `now`.
    /// Throws Error (refused), naming the line.
    std::optional<Decoded> next(Time now);
    /// The line on which the last message started.
    [[nodiscard]] std::uint64_t message_line() const { return message_line_; }
    /// The bytes in its data lines.
    [[nodiscard]] std::size_t data_size() const { return data_.size(); }
    /// For `Lines` to call if the next is longer than `longest_line`.
    [[noreturn]] void refuse_long_line() const;

private:
    enum class Dialect { unknown, dump, listing };

    void advance();
    void note_comment(std::string_view line);
    void require_ended() const;
    void read_heading();
    bool read_dump_message();
    void read_attribute();
    void skip_repeated_attributes();
    void reset_members_not_seen();
    void read_data_line();
    void read_string(std::string_view quoted);
    bool read_listed_message();
    void read_listed_members();
    void read_listed_rows();
    void set_member(const md::Member& member, std::string_view value);
    void append_data(std::string_view bytes);
    /// Valid until the next call.
    std::string_view bytes_of(std::string_view hex);
    [[noreturn]] void refuse(std::string_view problem, std::string cure = {}) const;

    std::string name_;
    Lines lines_;
    Dialect dialect_ = Dialect::unknown;
    /// The lines after the one in hand that `lines_` has given.
    std::optional<std::string_view> ahead_;
    /// The line in hand: never blank, and nothing at the end of the file.
    std::optional<std::string_view> line_;
    std::uint64_t line_number_ = 0;
    std::uint64_t message_line_ = 0;
    /// Whether the file ends its lines with CRLF. If not, a carriage return at the end of a T line is data.
    bool crlf_ = false;
    /// See `own_heading`.
    bool ends_messages_ = false;
    /// Whether data has been read that still lacks such an end.
    bool unended_ = false;

    /// In a dump it is kept from one message to the next, as most A lines are the same again.
    Structure descriptor_ = md::initial();
    /// For each member, the line that gave it its value, with its ending. Empty if that is not known.
    std::array<std::string, md::members.size()> member_lines_;
    std::bitset<md::members.size()> members_seen_, members_seen_before_;
    std::size_t next_member_ = 0;
    std::string data_, decoded_;
    std::optional<Descriptor> extras_;
};

}  // namespace qm::ibm

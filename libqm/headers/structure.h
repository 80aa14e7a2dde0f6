#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "storage/model/descriptor.h"

// IBM MQ's fixed-layout structures, as bytes.

namespace qm::ibm {

/// Where a member lies in its structure.
struct Field {
    std::size_t offset = 0;
    std::size_t size = 4;

    /// The same member of a structure that is embedded at `base`.
    [[nodiscard]] constexpr Field from(std::size_t base) const { return {base + offset, size}; }
};

inline constexpr Field structure_id{0};
inline constexpr Field structure_version{4};

/// One structure, in the byte order and character set that it came in.
class Structure {
public:
    /// Little-endian and ASCII, with every other byte 0.
    Structure(std::string_view id, std::int32_t version, std::size_t size);
    /// The first `size` bytes of `data`, if they have this id, in ASCII or EBCDIC, and this version, in
    /// either byte order.
    static std::optional<Structure> recognise(std::string_view data, std::string_view id,
                                              std::int32_t version, std::size_t size);

    /// Whether it is little-endian and ASCII.
    [[nodiscard]] bool is_native() const { return !big_endian_ && !ebcdic_; }
    [[nodiscard]] const std::string& bytes() const { return bytes_; }
    [[nodiscard]] std::string_view bytes(Field field) const { return {&bytes_[field.offset], field.size}; }
    [[nodiscard]] std::int32_t number(Field field) const;
    [[nodiscard]] MessageId id(Field field) const;
    /// Up to any NUL, and without trailing blanks.
    [[nodiscard]] std::string text(Field field) const;

    /// A value that is too long is cut, and a short one padded.
    void set_bytes(Field field, std::string_view value, char padding = '\0');
    void set_number(Field field, std::int32_t value);
    void set_id(Field field, const MessageId& value);
    void set_text(Field field, std::string_view value);

    bool operator==(const Structure&) const = default;

private:
    explicit Structure(std::string_view bytes) : bytes_(bytes) {}

    std::string bytes_;
    bool big_endian_ = false;
    bool ebcdic_ = false;
};

/// The message descriptor, MQMD. Version 1 ends before `group_id`.
namespace md {

inline constexpr std::size_t size = 364;
inline constexpr std::size_t version_1_size = 324;

inline constexpr Field report{8}, message_type{12}, expiry{16}, feedback{20}, encoding{24}, ccsid{28},
    format{32, 8}, priority{40}, persistence{44}, message_id{48, 24}, correl_id{72, 24}, backout_count{96},
    reply_to_queue{100, 48}, reply_to_manager{148, 48}, user{196, 12}, accounting_token{208, 32},
    appl_identity_data{240, 32}, put_appl_type{272}, put_appl_name{276, 28}, put_date{304, 8},
    put_time{312, 8}, appl_origin_data{320, 4}, group_id{324, 24}, sequence_number{348}, segment_offset{352},
    message_flags{356}, original_length{360};

enum class Kind { number, text, bytes, text_in_hex };

struct Member {
    /// In a dump.
    std::string_view code;
    /// In IBM's documentation, and in the output of amqsbcg.
    std::string_view name;
    Field field;
    Kind kind = Kind::number;
};

/// In order.
inline constexpr std::array<Member, 28> members{{
    {"VER", "Version", structure_version},
    {"RPT", "Report", report},
    {"MST", "MsgType", message_type},
    {"EXP", "Expiry", expiry},
    {"FDB", "Feedback", feedback},
    {"ENC", "Encoding", encoding},
    {"CCS", "CodedCharSetId", ccsid},
    {"FMT", "Format", format, Kind::text},
    {"PRI", "Priority", priority},
    {"PER", "Persistence", persistence},
    {"MSI", "MsgId", message_id, Kind::bytes},
    {"COI", "CorrelId", correl_id, Kind::bytes},
    {"BOC", "BackoutCount", backout_count},
    {"RTQ", "ReplyToQ", reply_to_queue, Kind::text},
    {"RTM", "ReplyToQMgr", reply_to_manager, Kind::text},
    {"USR", "UserIdentifier", user, Kind::text},
    {"ACC", "AccountingToken", accounting_token, Kind::bytes},
    {"AIX", "ApplIdentityData", appl_identity_data, Kind::text_in_hex},
    {"PAT", "PutApplType", put_appl_type},
    {"PAN", "PutApplName", put_appl_name, Kind::text},
    {"PTD", "PutDate", put_date, Kind::text},
    {"PTT", "PutTime", put_time, Kind::text},
    {"AOX", "ApplOriginData", appl_origin_data, Kind::text_in_hex},
    {"GRP", "GroupId", group_id, Kind::bytes},
    {"MSQ", "MsgSeqNumber", sequence_number},
    {"OFF", "Offset", segment_offset},
    {"MSF", "MsgFlags", message_flags},
    {"ORL", "OriginalLength", original_length},
}};

/// The members that a dump may hold as text, in place of AIX and AOX.
inline constexpr std::array<Member, 2> text_members{{
    {"AID", "ApplIdentityData", appl_identity_data, Kind::text},
    {"AOD", "ApplOriginData", appl_origin_data, Kind::text},
}};

/// IBM's initial values, version 1, with room for version 2.
const Structure& initial();

}  // namespace md
}  // namespace qm::ibm

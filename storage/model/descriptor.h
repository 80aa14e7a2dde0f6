#pragma once

#include <endian.h>

#include <array>
#include <compare>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "storage/model/time.h"

// Each `fields` function numbers the members for storage/codec.h. The numbers and the members' defaults are
// part of the store and packet formats: add new ones at the end, and never change or reuse one.

namespace qm {

/// A message, correlation or group id. All zeros means "none".
///
/// An id that a manager makes is the name of a series and then a big-endian counter, so messages put together
/// have consecutive ids and only the first is stored.
struct MessageId {
    static constexpr std::size_t size = 24;
    static constexpr std::size_t counter_offset = 16;

    std::array<std::uint8_t, size> bytes{};

    [[nodiscard]] bool empty() const { return *this == MessageId{}; }
    [[nodiscard]] std::uint64_t counter() const {
        std::uint64_t big_endian = 0;
        std::memcpy(&big_endian, &bytes[counter_offset], sizeof big_endian);
        return be64toh(big_endian);
    }
    [[nodiscard]] MessageId operator+(std::uint64_t steps) const {
        MessageId later = *this;
        const std::uint64_t big_endian = htobe64(counter() + steps);
        std::memcpy(&later.bytes[counter_offset], &big_endian, sizeof big_endian);
        return later;
    }
    /// How many steps this id lies after `earlier`, if both are of one series and it is not before it.
    [[nodiscard]] std::optional<std::uint64_t> steps_after(const MessageId& earlier) const {
        if (std::memcmp(bytes.data(), earlier.bytes.data(), counter_offset) != 0 ||
            counter() < earlier.counter())
            return std::nullopt;
        return counter() - earlier.counter();
    }

    auto operator<=>(const MessageId&) const = default;
};

/// A queue, and the manager that it is on. A blank manager leaves the choice to name resolution.
struct Address {
    std::string queue;
    std::string manager;

    auto operator<=>(const Address&) const = default;
    static void fields(auto& field) {
        field(1, &Address::queue);
        field(2, &Address::manager);
    }
};

/// The values are stored.
enum class PropertyType : std::uint8_t {
    text,
    null,
    boolean,
    int8,
    int16,
    int32,
    int64,
    float32,
    float64,
    bytes
};

/// How a selector compares a property of the type text.
enum class SelectorTyping {
    /// As in JMS: text is never equal to a number, nor more or less than one.
    strict,
    /// Text that reads as a number, or as true or false, is taken for that wherever it meets one.
    loose,
};

/// A message property. Its value is text whatever its type, and that is what a reader which knows no types
/// gets: nothing for null, true or false, a number as JSON writes it or NaN, Infinity or -Infinity, and bytes
/// in lower-case hex. libqm/base/property.h keeps it so.
struct Property {
    std::string name;
    std::string value;
    PropertyType type = PropertyType::text;

    bool operator==(const Property&) const = default;
    static void fields(auto& field) {
        field(1, &Property::name);
        field(2, &Property::value);
        field(3, &Property::type);
    }
};

/// Why a message could not be delivered, and where it was going (IBM's MQDLH).
struct DeadLetter {
    std::int32_t reason = 0;
    Address destination;
    Time time;
    std::string detail;
    std::int32_t put_appl_type = 7;
    std::string put_appl_name;

    bool operator==(const DeadLetter&) const = default;
    static void fields(auto& field) {
        field(1, &DeadLetter::reason);
        field(2, &DeadLetter::destination);
        field(3, &DeadLetter::time);
        field(4, &DeadLetter::detail);
        field(5, &DeadLetter::put_appl_type);
        field(6, &DeadLetter::put_appl_name);
    }
};

/// Where a message on a transmission queue is going (IBM's MQXQH).
struct Transmission {
    Address destination;
    /// Channels crossed so far on this journey. It ends routing loops.
    std::uint32_t hops = 0;

    bool operator==(const Transmission&) const = default;
    static void fields(auto& field) {
        field(1, &Transmission::destination);
        field(2, &Transmission::hops);
    }
};

/// How often one rule of a dead-letter handler has acted on a message.
struct RuleAttempts {
    /// The rule's fingerprint, which does not change when other rules do.
    std::uint64_t rule = 0;
    std::uint32_t count = 0;
    Time latest;

    bool operator==(const RuleAttempts&) const = default;
    static void fields(auto& field) {
        field(1, &RuleAttempts::rule);
        field(2, &RuleAttempts::count);
        field(3, &RuleAttempts::latest);
    }
};

/// What has been done about a message's failures. It travels with the message, so no count starts again.
struct Recovery {
    /// How many times a retry has taken it off a dead-letter queue.
    std::uint32_t retries = 0;
    /// The manager that retried it, until it fails again. It is pending for as long as it is there.
    std::string retried_on;
    /// The latest attempt to retry or consume it that failed and left it where it is.
    std::optional<DeadLetter> last_refusal;
    std::vector<RuleAttempts> attempts;
    /// Set while it is in an archive.
    Time archived;
    /// When its body was last edited.
    Time edited;

    bool operator==(const Recovery&) const = default;
    static void fields(auto& field) {
        field(1, &Recovery::retries);
        field(2, &Recovery::retried_on);
        field(3, &Recovery::last_refusal);
        field(4, &Recovery::attempts);
        field(5, &Recovery::archived);
        field(6, &Recovery::edited);
    }
};

/// What a message that has been published carries.
struct Publication {
    /// A topic from which a routing task has copied the message.
    struct Source {
        std::string manager;
        std::string topic;

        bool operator==(const Source&) const = default;
        static void fields(auto& field) {
            field(1, &Source::manager);
            field(2, &Source::topic);
        }
    };

    /// The log from which the first routing task took the message. It tells a topic that two chains of tasks
    /// have brought the same one.
    struct Origin {
        std::string manager;
        std::string topic;
        /// Differs if the topic was defined anew or its manager restored, as offsets then come again.
        std::uint64_t epoch = 0;
        /// The offset less the counter of the id, so that it holds for a whole batch however that is cut.
        std::uint64_t offset_from_id = 0;
        /// The levels of the message's topic string beneath `topic`.
        std::string beneath;
        /// A fingerprint of the tasks that have copied it since.
        std::uint64_t chain = 0;
        /// When that log took it. It tells apart two messages that have had one offset.
        Time logged;

        bool operator==(const Origin&) const = default;
        static void fields(auto& field) {
            field(1, &Origin::manager);
            field(2, &Origin::topic);
            field(3, &Origin::epoch);
            field(4, &Origin::offset_from_id);
            field(5, &Origin::beneath);
            field(6, &Origin::chain);
            field(7, &Origin::logged);
        }
    };

    /// The topic string. Empty: the message has not been published.
    std::string topic;
    /// In a subscriber's copy: the subscription's name.
    std::string subscription;
    /// In a topic's log: when it was added.
    Time logged;
    /// It becomes the topic string's retained publication.
    bool retain = false;
    /// It is refused if nobody would receive or keep it. Whatever puts the only copy of a message sets this:
    /// a move, a load, a reply or a report. It travels over channels, and is cleared on the queue where it
    /// ends.
    bool needs_receiver = false;
    /// It keeps routing tasks from sending the message back.
    std::vector<Source> sources;
    /// One, or none. A vector keeps the descriptors of all other messages small.
    std::vector<Origin> origin;

    bool operator==(const Publication&) const = default;
    static void fields(auto& field) {
        field(1, &Publication::topic);
        field(2, &Publication::subscription);
        field(3, &Publication::logged);
        field(4, &Publication::retain);
        field(5, &Publication::needs_receiver);
        field(6, &Publication::sources);
        field(40, &Publication::origin);
    }
};

/// Everything about a message but its id and body: IBM's MQMD, the properties and the headers.
/// Headers are kept here and never in the body, so `format`, `encoding` and `ccsid` always describe the body.
struct Descriptor {
    static constexpr std::int32_t queue_default = -1;
    /// Bits of `message_flags`.
    static constexpr std::int32_t in_group_flag = 8, last_in_group_flag = 16;

    /// 0 to 9. A put replaces `queue_default` with the queue's DEFPRTY.
    std::int32_t priority = queue_default;
    /// 0 or 1. A put replaces `queue_default` with the queue's DEFPSIST. Every message is stored durably.
    std::int32_t persistence = queue_default;
    /// A put fills this in where it is not set.
    Time put_time;
    /// Not set: never.
    Time expires;
    MessageId correl_id;
    std::string format = "MQSTR";
    std::int32_t ccsid = 1208;
    std::int32_t encoding = 546;
    std::int32_t backout_count = 0;
    Address reply_to;
    std::string user;
    std::string put_appl_name;
    std::vector<Property> properties;
    std::optional<DeadLetter> dead_letter;
    std::optional<Transmission> transmission;

    std::int32_t report = 0;
    std::int32_t message_type = 8;
    std::int32_t feedback = 0;
    std::int32_t put_appl_type = 6;
    std::string accounting_token;
    std::string appl_identity_data;
    std::string appl_origin_data;
    MessageId group_id;
    std::int32_t sequence_number = 1;
    std::int32_t segment_offset = 0;
    std::int32_t message_flags = 0;
    std::int32_t original_length = -1;

    /// The dead-letter headers that this message carried before its present one, oldest first.
    std::vector<DeadLetter> earlier_failures;
    /// The MQMD and headers as a dump held them, if the members above would not give the same bytes back.
    /// The members have the last word: see libqm/formats/ibm_message.h.
    std::string ibm_form;
    Publication publication;
    Recovery recovery;
    /// No consumer gets it before then. Not set: it is due at once.
    Time due;
    /// Its arrival has been reported, and is not reported again if it is moved to another queue.
    bool arrival_reported = false;

    [[nodiscard]] bool expired(Time now) const { return expires != Time{} && expires <= now; }
    [[nodiscard]] bool is_in_group() const {
        return (message_flags & (in_group_flag | last_in_group_flag)) != 0;
    }
    [[nodiscard]] bool is_last_in_group() const { return (message_flags & last_in_group_flag) != 0; }

    bool operator==(const Descriptor&) const = default;
    static void fields(auto& field) {
        field(1, &Descriptor::priority);
        field(2, &Descriptor::persistence);
        field(3, &Descriptor::put_time);
        field(4, &Descriptor::expires);
        field(5, &Descriptor::correl_id);
        field(6, &Descriptor::format);
        field(7, &Descriptor::ccsid);
        field(8, &Descriptor::encoding);
        field(9, &Descriptor::backout_count);
        field(10, &Descriptor::reply_to);
        field(11, &Descriptor::user);
        field(12, &Descriptor::put_appl_name);
        field(13, &Descriptor::properties);
        field(14, &Descriptor::dead_letter);
        field(15, &Descriptor::transmission);
        field(16, &Descriptor::report);
        field(17, &Descriptor::message_type);
        field(18, &Descriptor::feedback);
        field(19, &Descriptor::put_appl_type);
        field(20, &Descriptor::accounting_token);
        field(21, &Descriptor::appl_identity_data);
        field(22, &Descriptor::appl_origin_data);
        field(23, &Descriptor::group_id);
        field(24, &Descriptor::sequence_number);
        field(25, &Descriptor::segment_offset);
        field(26, &Descriptor::message_flags);
        field(27, &Descriptor::original_length);
        field(28, &Descriptor::earlier_failures);
        field(29, &Descriptor::ibm_form);
        field(30, &Descriptor::recovery);
        field(31, &Descriptor::publication);
        field(32, &Descriptor::due);
        field(36, &Descriptor::arrival_reported);
    }
};

}  // namespace qm

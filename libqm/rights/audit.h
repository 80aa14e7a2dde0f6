#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "libqm/rights/message_list.h"
#include "storage/model/time.h"

// The audit trail: who changed what on a manager, and when.

namespace qm {

class Manager;
class Transaction;

/// The oldest entries go once the trail is larger than this.
inline constexpr std::uint64_t max_audit_bytes = 16 << 20;
/// The lists of its messages have room of their own, so that one large job never pushes other entries out.
inline constexpr std::uint64_t max_audited_id_bytes = 64 << 20;
/// An entry's object and detail are cut at this length.
inline constexpr std::size_t longest_audit_text = 2000;

struct AuditEvent {
    /// The operator's words for it, in lower case: "alter qlocal", "retry", "create redirect".
    std::string action;
    /// The name of what was acted on: a queue, a channel, a task.
    std::string object;
    /// "to ORDERS@QM2". Never any part of a message's body or properties.
    std::string detail;
    /// How many messages it concerned, if it is about messages.
    std::uint64_t messages = 0;
    /// The options that chose them. It may quote a body, so it is shown only to those who may browse the
    /// object.
    std::string selection;
};

/// Records the event, so that it is committed or undone with the change itself.
///
/// Events about messages add up in one entry while a process repeats them with the same action, object and
/// detail. So a long job calls this in each of its transactions, with the number that the transaction moved.
void audit(Transaction& tx, const AuditEvent& event);
/// The same for an event about these messages, unless there are none. It keeps their ids. The event may count
/// more messages than are listed.
void audit(Transaction& tx, AuditEvent event, MessageList messages);

struct AuditEntry : AuditEvent {
    static constexpr std::string_view record_kind = "audit";

    /// Counts from 1, without gaps.
    std::uint64_t number = 0;
    Time time;
    std::string user;
    std::uint32_t uid = 0;
    std::int32_t process = 0;
    /// The name of the command.
    std::string program;

    static void fields(auto& field) {
        field(1, &AuditEntry::number);
        field(2, &AuditEntry::time);
        field(3, &AuditEntry::user);
        field(4, &AuditEntry::uid);
        field(5, &AuditEntry::process);
        field(6, &AuditEntry::program);
        field(7, &AuditEntry::action);
        field(8, &AuditEntry::object);
        field(9, &AuditEntry::detail);
        field(10, &AuditEntry::messages);
        field(11, &AuditEntry::selection);
    }
};

/// The messages that one transaction added to an entry.
struct AuditedMessages {
    static constexpr std::string_view record_kind = "audit-ids";

    std::uint64_t entry = 0;
    Time time;
    MessageList list;

    static void fields(auto& field) {
        field(1, &AuditedMessages::entry);
        field(2, &AuditedMessages::time);
        field(3, &AuditedMessages::list);
    }
};

/// Every part that is set must match.
struct AuditSelection {
    /// An entry's number.
    std::uint64_t after = 0;
    std::optional<Time> since;
    /// A name or a number.
    std::string user;
    std::string object;
    std::string action;
};

/// Gives the entries that are there now, oldest first, with no lock held. Needs `dsp` on the manager.
void read_audit(Manager& manager, const AuditSelection& selection,
                const std::function<void(const AuditEntry&)>& visit);

/// Gives the messages of one entry, or of them all, oldest first. Needs `dsp` on the manager.
void read_audited_messages(Manager& manager, std::optional<std::uint64_t> entry,
                           const std::function<void(const AuditEntry&, const AuditedMessages&)>& visit);

}  // namespace qm

#include "libqm/rights/audit.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "libqm/manager/transaction.h"
#include "libqm/manager/user.h"
#include "libqm/rights/check.h"

namespace qm {
namespace {

/// An event adds to an entry that is among this many of the latest, and no older than this.
constexpr std::uint64_t entries_that_add_up = 16;
constexpr std::chrono::minutes time_that_adds_up{1};
constexpr std::int64_t entries_read_at_once = 2000;

/// The trail holds the entries from `first` up to `next`.
struct TrailExtent {
    static constexpr std::string_view record_kind = "audit-extent";

    std::uint64_t first = 1;
    std::uint64_t next = 1;
    std::uint64_t bytes = 0;

    static void fields(auto& field) {
        field(1, &TrailExtent::first);
        field(2, &TrailExtent::next);
        field(3, &TrailExtent::bytes);
    }
};

std::string entry_name(std::uint64_t number) {
    return fmt::format("{:012}", number);
}

/// About what an entry takes in the store. It does not change as events add up.
std::uint64_t entry_bytes(const AuditEntry& entry) {
    constexpr std::uint64_t overhead = 64;
    return overhead + entry.user.size() + entry.program.size() + entry.action.size() + entry.object.size() +
           entry.detail.size();
}

std::string cut_short(const std::string& text) {
    if (text.size() <= longest_audit_text) return text;
    return fmt::format("{}...", std::string_view{text}.substr(0, longest_audit_text - 3));
}

bool add_to_recent(Transaction& tx, const TrailExtent& extent, const AuditEntry& entry) {
    for (std::uint64_t back = 1; back <= std::min(entries_that_add_up, extent.next - extent.first); ++back) {
        auto recent = tx.find<AuditEntry>(entry_name(extent.next - back));
        if (!recent || entry.time - recent->time > time_that_adds_up) return false;
        if (recent->messages == 0 || recent->process != entry.process || recent->uid != entry.uid ||
            recent->action != entry.action || recent->object != entry.object ||
            recent->detail != entry.detail)
            continue;
        recent->messages += entry.messages;
        tx.save(entry_name(recent->number), *recent);
        return true;
    }
    return false;
}

void drop_oldest(Transaction& tx, TrailExtent& extent) {
    for (; extent.bytes > max_audit_bytes && extent.first < extent.next; ++extent.first) {
        if (const auto oldest = tx.find<AuditEntry>(entry_name(extent.first)))
            extent.bytes -= entry_bytes(*oldest);
        tx.erase<AuditEntry>(entry_name(extent.first));
    }
}

bool is_selected(const AuditEntry& entry, const AuditSelection& selection, Time now) {
    return (!selection.newer_than || now - entry.time < *selection.newer_than) &&
           (selection.user.empty() || selection.user == entry.user ||
            selection.user == std::to_string(entry.uid)) &&
           (selection.object.empty() || selection.object == entry.object);
}

}  // namespace

void audit(Transaction& tx, const AuditEvent& event) {
    TrailExtent extent = tx.find<TrailExtent>("").value_or(TrailExtent{});
    const AuditEntry entry{{event.action, cut_short(event.object), cut_short(event.detail), event.messages},
                           extent.next,
                           tx.now(),
                           current_user_name(tx.identity()),
                           ::geteuid(),
                           ::getpid(),
                           program_invocation_short_name};
    if (entry.messages > 0 && add_to_recent(tx, extent, entry)) return;
    tx.save(entry_name(extent.next++), entry);
    extent.bytes += entry_bytes(entry);
    drop_oldest(tx, extent);
    tx.save("", extent);
}

void read_audit(Manager& manager, const AuditSelection& selection,
                const std::function<void(const AuditEntry&)>& visit) {
    Transaction first{manager};
    require_rights(first, {RequiredAuthority::on_manager(Authority::dsp)});
    const std::uint64_t end = first.find<TrailExtent>("").value_or(TrailExtent{}).next;
    first.commit();
    for (std::string after = entry_name(std::min(selection.after, end));;) {
        Transaction tx{manager};
        const auto records = tx.store().records(AuditEntry::record_kind, "", after, entries_read_at_once);
        tx.commit();
        if (records.empty()) return;
        for (const storage::Record& record : records) {
            const auto entry = storage::decode<AuditEntry>(record.value);
            if (entry.number >= end) return;
            if (is_selected(entry, selection, first.now())) visit(entry);
        }
        after = records.back().name;
    }
}

}  // namespace qm

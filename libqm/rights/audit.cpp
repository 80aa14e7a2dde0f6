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
    /// How many lists of messages it has ever had, and the size of those that it has now.
    std::uint64_t lists = 0;
    std::uint64_t list_bytes = 0;

    static void fields(auto& field) {
        field(1, &TrailExtent::first);
        field(2, &TrailExtent::next);
        field(3, &TrailExtent::bytes);
        field(4, &TrailExtent::lists);
        field(5, &TrailExtent::list_bytes);
    }
};

std::string entry_name(std::uint64_t number) {
    return fmt::format("{:012}", number);
}

/// About what an entry takes in the store. It does not change as events add up.
std::uint64_t entry_bytes(const AuditEntry& entry) {
    constexpr std::uint64_t overhead = 64;
    return overhead + entry.user.size() + entry.program.size() + entry.action.size() + entry.object.size() +
           entry.detail.size() + entry.selection.size();
}

std::string cut_short(const std::string& text) {
    if (text.size() <= longest_audit_text) return text;
    return fmt::format("{}...", std::string_view{text}.substr(0, longest_audit_text - 3));
}

/// A damaged entry counts as absent, so that it holds up no change to the manager.
std::optional<AuditEntry> readable_entry(Transaction& tx, std::uint64_t number) {
    std::optional<AuditEntry> entry;
    storage::damage_in([&] { entry = tx.find<AuditEntry>(entry_name(number)); });
    return entry;
}

/// Returns the number of the entry that it added to, if any.
std::optional<std::uint64_t> add_to_recent(Transaction& tx, const TrailExtent& extent,
                                           const AuditEntry& entry) {
    for (std::uint64_t back = 1; back <= std::min(entries_that_add_up, extent.next - extent.first); ++back) {
        auto recent = readable_entry(tx, extent.next - back);
        if (!recent || entry.time - recent->time > time_that_adds_up) break;
        if (recent->messages == 0 || recent->process != entry.process || recent->uid != entry.uid ||
            recent->action != entry.action || recent->object != entry.object ||
            recent->detail != entry.detail || recent->selection != entry.selection)
            continue;
        recent->messages += entry.messages;
        tx.save(entry_name(recent->number), *recent);
        return recent->number;
    }
    return std::nullopt;
}

void drop_oldest(Transaction& tx, TrailExtent& extent) {
    for (; extent.bytes > max_audit_bytes && extent.first < extent.next; ++extent.first) {
        if (const auto oldest = readable_entry(tx, extent.first)) extent.bytes -= entry_bytes(*oldest);
        tx.erase<AuditEntry>(entry_name(extent.first));
    }
}

bool is_selected(const AuditEntry& entry, const AuditSelection& selection) {
    return (!selection.since || entry.time >= *selection.since) &&
           (selection.user.empty() || selection.user == entry.user ||
            selection.user == std::to_string(entry.uid)) &&
           (selection.action.empty() || selection.action == entry.action) &&
           (selection.object.empty() || selection.object == entry.object);
}

void drop_oldest_lists(Transaction& tx, TrailExtent& extent) {
    while (extent.list_bytes > max_audited_id_bytes) {
        const auto oldest = tx.store().records(AuditedMessages::record_kind, "", "", 1);
        if (oldest.empty()) return void(extent.list_bytes = 0);
        extent.list_bytes -=
            std::min(extent.list_bytes, oldest.front().name.size() + oldest.front().value.size());
        tx.erase<AuditedMessages>(oldest.front().name);
    }
}

/// Returns the number of the event's entry.
std::uint64_t enter(Transaction& tx, TrailExtent& extent, const AuditEvent& event) {
    const AuditEntry entry{{event.action, cut_short(event.object), cut_short(event.detail), event.messages,
                            cut_short(event.selection)},
                           extent.next,
                           tx.now(),
                           current_user_name(tx.identity()),
                           ::geteuid(),
                           ::getpid(),
                           program_invocation_short_name};
    if (entry.messages > 0)
        if (const auto recent = add_to_recent(tx, extent, entry)) return *recent;
    tx.save(entry_name(extent.next++), entry);
    extent.bytes += entry_bytes(entry);
    drop_oldest(tx, extent);
    return entry.number;
}

void hide_selection(Transaction& tx, AuditEntry& entry) {
    if (!entry.selection.empty() && !holds(tx, RequiredAuthority::on_queue(entry.object, Authority::browse)))
        entry.selection.clear();
}

}  // namespace

void audit(Transaction& tx, const AuditEvent& event) {
    TrailExtent extent = tx.find<TrailExtent>("").value_or(TrailExtent{});
    enter(tx, extent, event);
    tx.save("", extent);
}

void audit(Transaction& tx, AuditEvent event, MessageList messages) {
    event.messages = std::max(event.messages, messages.size());
    if (event.messages == 0) return;
    if (messages.size() == 0) return audit(tx, event);
    TrailExtent extent = tx.find<TrailExtent>("").value_or(TrailExtent{});
    const std::uint64_t entry = enter(tx, extent, event);
    const std::string name = entry_name(entry) + entry_name(extent.lists++);
    const std::string value = storage::encode(AuditedMessages{entry, tx.now(), std::move(messages)});
    tx.store().put_record(AuditedMessages::record_kind, name, value);
    extent.list_bytes += name.size() + value.size();
    drop_oldest_lists(tx, extent);
    tx.save("", extent);
}

void read_audit(Manager& manager, const AuditSelection& selection,
                const std::function<void(const AuditEntry&)>& visit) {
    Snapshot first{manager};
    require_rights(first, {RequiredAuthority::on_manager(Authority::dsp)});
    const std::uint64_t end = first.find<TrailExtent>("").value_or(TrailExtent{}).next;
    first.commit();
    for (std::string after = entry_name(std::min(selection.after, end));;) {
        Snapshot tx{manager};
        std::vector<AuditEntry> entries;
        for (const auto& record :
             tx.store().records(AuditEntry::record_kind, "", after, entries_read_at_once))
            hide_selection(tx, entries.emplace_back(storage::decode<AuditEntry>(record.value)));
        tx.commit();
        if (entries.empty()) return;
        for (const AuditEntry& entry : entries) {
            if (entry.number >= end) return;
            if (is_selected(entry, selection)) visit(entry);
        }
        after = entry_name(entries.back().number);
    }
}

void read_audited_messages(Manager& manager, std::optional<std::uint64_t> entry,
                           const std::function<void(const AuditEntry&, const AuditedMessages&)>& visit) {
    constexpr std::int64_t lists_read_at_once = 32;
    for (std::string after;;) {
        Snapshot tx{manager};
        require_rights(tx, {RequiredAuthority::on_manager(Authority::dsp)});
        const auto records = tx.store().records(AuditedMessages::record_kind, entry ? entry_name(*entry) : "",
                                                after, lists_read_at_once);
        if (records.empty()) return;
        after = records.back().name;
        std::vector<std::pair<AuditEntry, AuditedMessages>> found;
        for (const storage::Record& record : records) {
            auto messages = storage::decode<AuditedMessages>(record.value);
            auto owner = tx.find<AuditEntry>(entry_name(messages.entry));
            if (!owner) continue;
            hide_selection(tx, *owner);
            found.emplace_back(std::move(*owner), std::move(messages));
        }
        tx.commit();
        for (const auto& [owner, messages] : found) visit(owner, messages);
    }
}

}  // namespace qm

#include "libqm/admin/salvage.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/admin/life_cycle.h"
#include "libqm/admin/upkeep.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/define/channel_control.h"
#include "libqm/define/defaults.h"
#include "libqm/define/definitions.h"
#include "libqm/jobs/routing_tasks.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/rights/audit.h"
#include "libqm/rights/check.h"
#include "libqm/transport/outbound.h"
#include "storage/files/ownership.h"
#include "storage/upkeep/flow.h"
#include "storage/upkeep/salvage.h"

namespace qm {
namespace {

using Repairs = std::vector<std::string>;

void mend_identity(Manager& manager, Repairs& repairs) {
    storage::Transaction tx{manager.store()};
    if (tx.record(Identity::record_kind, "")) return;
    tx.put_record(Identity::record_kind, "", storage::encode(new_identity(manager.name())));
    tx.commit();
    repairs.push_back(
        fmt::format("{} has a new key, which peers on other hosts must trust: qmchannel key -m {}",
                    manager.name(), shell_quoted(manager.name())));
}

void mend_default_objects(Transaction& tx, Repairs& repairs) {
    if (!find_object(tx, ObjectClass::manager, tx.manager_name())) {
        create_manager_object(tx);
        repairs.push_back(
            "the manager has its first attributes again: set DEADQ and the rest with ALTER QMGR");
    }
    for (const Object& object : default_objects()) {
        if (find_object(tx, class_of(object.type), object.name)) continue;
        save_object(tx, object);
        repairs.push_back(fmt::format("{} has its first attributes again", object.name));
    }
}

/// `stored` has the queues that the store keeps messages or counts for.
void mend_queues(Transaction& tx, const std::map<std::string, storage::Flow>& stored,
                 const storage::Losses& losses, Repairs& repairs) {
    for (const auto& [name, flow] : stored) {
        if (find_object(tx, ObjectClass::queue, name)) continue;
        Object queue{.type = ObjectType::local_queue, .name = name};
        queue.set("MAXDEPTH", "999999999");
        queue.set("MAXMSGL", "104857600");
        save_object(tx, std::move(queue));
        repairs.push_back(
            std::ranges::count(losses.stray_queues, name) > 0
                ? fmt::format(
                      "the new queue {} holds {} whose own queue is not known: move them with qmreroute",
                      name, counted(tx.store().depth(name), "message"))
                : fmt::format("queue {} is defined anew: give it its attributes with ALTER QLOCAL", name));
    }
    for (const Object& queue : list_objects(tx, ObjectClass::queue))
        if (queue.type == ObjectType::local_queue) tx.store().create(Lane{queue.name});
}

/// The numbers of messages in flight mean nothing once some of them are lost.
void mend_channels(Transaction& tx, Repairs& repairs) {
    for (const Miscount& miscount : miscounts_in_flight(tx)) {
        Outbound link = load_outbound(tx, miscount.lane.tag);
        link.queue = miscount.lane.queue;
        release(tx, link);
        mark_diverged(tx, link,
                      fmt::format("{} was salvaged, and the messages waiting on {} may have been delivered",
                                  tx.manager_name(), link.queue));
        save_outbound(tx, link);
        repairs.push_back(fmt::format(
            "channel {} waits for RESET CHANNEL, as its messages may have been delivered", link.channel));
    }
}

/// Makes the new store's definitions and channels agree with its messages.
void mend(Manager& manager, SalvageReport& report) {
    mend_identity(manager, report.repairs);
    const auto stored = storage::queue_flows(manager.store());
    Transaction tx{manager};
    tx.store().clear_dead_staging();
    reindex_objects(tx);
    mend_default_objects(tx, report.repairs);
    mend_queues(tx, stored, report.losses, report.repairs);
    mend_channels(tx, report.repairs);
    if (report.lost_commits > 0) {
        Identity identity = tx.identity();
        identity.incarnation = new_incarnation();
        tx.save("", identity);
        note_restore(tx);
        stop_restored_tasks(tx);
    }
    std::uint64_t lost = 0;
    for (const auto& [lane, loss] : report.losses.messages) lost += loss.messages;
    audit(tx, {"salvage", manager.name(), report.losses.first_damage, lost});
    tx.commit();
}

storage::Path unused_folder_for_damage(const storage::Path& folder) {
    for (int number = 1;; ++number)
        if (storage::Path path = folder / fmt::format("damaged.{}", number); !storage::file_status(path))
            return path;
}

}  // namespace

bool SalvageReport::lost_anything() const {
    return !losses.messages.empty() || !losses.records.empty() || unreadable_pages > 0 || lost_commits > 0 ||
           !repairs.empty();
}

std::optional<SalvageReport> salvage_manager(Manager& manager, SalvageMode mode) {
    require_owner(manager, "salvage it");
    if (verify_manager(manager).problem_count == 0) return std::nullopt;
    const storage::Path& folder = manager.store().folder();
    const storage::DraftFolder draft{manager.home().managers_folder()};
    storage::copy_ownership(folder, draft.path());
    storage::Salvage salvage{manager.store(), draft.path()};
    SalvageReport report{.losses = salvage.losses(),
                         .unreadable_pages = salvage.unreadable_pages(),
                         .lost_commits = salvage.lost_commits()};
    {
        Manager salvaged{manager.home(), manager.name(), std::make_unique<ManagerStore>(draft.path())};
        mend(salvaged, report);
        const Inspection result = verify_manager(salvaged);
        if (result.problem_count > 0)
            throw Error{Reason::object_damaged,
                        fmt::format("what can be read of {} makes no sound store: {}", manager.name(),
                                    result.problems.front()),
                        "Nothing has changed. Save what you can with qmbrowse --json, and restore a backup."};
        report.messages = result.messages;
    }
    if (mode == SalvageMode::replace) salvage.replace_damaged(report.kept = unused_folder_for_damage(folder));
    return report;
}

}  // namespace qm

#include "libqm/objects/lease.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/manager/transaction.h"

namespace qm {
namespace {

struct Lease {
    static constexpr std::string_view record_kind = "lease";

    JobNumber job = 0;

    static void fields(auto& field) { field(1, &Lease::job); }
};

std::string lease_name(ObjectClass object_class, std::string_view name) {
    return fmt::format("{} {}", object_class == ObjectClass::queue ? "queue" : "channel", name);
}

Error held_by_job(Transaction& tx, Reason reason, std::string_view object, JobNumber job) {
    return {reason, fmt::format("{} on {} is borrowed by reroute job {}", object, tx.manager_name(), job),
            fmt::format("Try again when the job has ended. To see how it stands: qmreroute jobs -m {}",
                        shell_quoted(tx.manager_name()))};
}

}  // namespace

void take_lease(Transaction& tx, ObjectClass object_class, std::string_view name, JobNumber job) {
    require_not_leased(tx, object_class, name);
    tx.save(lease_name(object_class, name), Lease{job});
}

void end_lease(Transaction& tx, ObjectClass object_class, std::string_view name) {
    tx.erase<Lease>(lease_name(object_class, name));
}

void require_not_leased(Transaction& tx, ObjectClass object_class, std::string_view name) {
    if (object_class != ObjectClass::queue && object_class != ObjectClass::channel) return;
    const std::string object = lease_name(object_class, name);
    if (const auto lease = tx.find<Lease>(object))
        throw held_by_job(tx, Reason::object_in_use, object, lease->job);
}

std::optional<Error> lease_barrier(Transaction& tx, const Object& queue, JobNumber putter) {
    const bool transmits = queue.type == ObjectType::local_queue && queue.is("USAGE", "XMITQ");
    if (!transmits && queue.type != ObjectType::remote_queue) return std::nullopt;
    const std::string object = lease_name(ObjectClass::queue, queue.name);
    const auto lease = tx.find<Lease>(object);
    if (!lease || lease->job == putter) return std::nullopt;
    return held_by_job(tx, Reason::put_inhibited, object, lease->job);
}

}  // namespace qm

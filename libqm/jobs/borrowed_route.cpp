#include "libqm/jobs/borrowed_route.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/define/definitions.h"
#include "libqm/objects/catalog.h"
#include "libqm/queues/queue.h"
#include "libqm/queues/scan.h"
#include "libqm/routing/resolve.h"
#include "libqm/state/link.h"
#include "libqm/transport/ends.h"

namespace qm {
namespace {

/// A manager alias would stop being one, and its traffic would fall to the default transmission queue.
bool is_spare_remote_queue(const Object& queue) {
    return queue.type == ObjectType::remote_queue && (!is_manager_alias(queue) || queue.is("RQMNAME", ""));
}

Object require_borrowable(Transaction& tx, ObjectClass object_class, const std::string& name) {
    if (auto object = find_object(tx, object_class, name)) return std::move(*object);
    const std::string meant = near_miss(tx, object_class, name);
    throw unknown_object(tx, object_class, name,
                         meant.empty() ? "A job borrows only objects that exist: define it first." : meant);
}

BorrowedRoute find_borrowable(Transaction& tx, const Borrowable& objects) {
    BorrowedRoute borrowed{objects, require_borrowable(tx, ObjectClass::queue, objects.remote_queue),
                           require_borrowable(tx, ObjectClass::channel, objects.channel),
                           channel_mode(tx, objects.channel)};
    if (!is_spare_remote_queue(borrowed.remote_queue))
        throw Error{
            Reason::q_type_error,
            fmt::format("{} on {} is {}", objects.remote_queue, tx.manager_name(),
                        borrowed.remote_queue.type == ObjectType::remote_queue ? "a manager alias"
                                                                               : "not a remote queue"),
            "Give --remote-queue a QREMOTE that stands for one queue."};
    if (borrowed.channel.type != ObjectType::sender && borrowed.channel.type != ObjectType::server)
        throw Error{Reason::option_not_valid_for_type,
                    fmt::format("channel {} on {} is not a sender", objects.channel, tx.manager_name()),
                    "Give --channel one with CHLTYPE(SDR)."};
    if (auto fault = transmission_queue_fault(tx, objects.transmission_queue)) throw Error{*fault};
    require_not_leased(tx, ObjectClass::queue, objects.remote_queue);
    require_not_leased(tx, ObjectClass::channel, objects.channel);
    require_not_leased(tx, ObjectClass::queue, objects.transmission_queue);
    return borrowed;
}

Error in_the_way_on(Transaction& tx, std::string_view queue, const std::string& what) {
    return {Reason::object_in_use, what,
            fmt::format(
                "Let that traffic go first, reroute it, or borrow other objects. To see it: qmbrowse {} {}",
                shell_quoted(queue), shell_quoted(tx.manager_name()))};
}

Error holds_other_traffic(Transaction& tx, std::string_view channel, std::string_view queue,
                          std::uint64_t count) {
    return in_the_way_on(
        tx, queue,
        fmt::format("channel {} on {} cannot be repointed: transmission queue {} holds {} for somewhere else",
                    channel, tx.manager_name(), queue, counted(count, "message")));
}

/// A channel sends all that its transmission queue holds, whoever parked it there.
void require_nothing_parked(Transaction& tx, const Borrowable& objects) {
    const std::string& queue = objects.transmission_queue;
    if (const std::uint64_t parked = queue_depth(tx, queue); parked > 0)
        throw in_the_way_on(
            tx, queue,
            fmt::format("channel {} on {} would also send {} that transmission queue {} already holds",
                        objects.channel, tx.manager_name(), counted(parked, "message"), queue));
}

void require_free_channel(Transaction& tx, const BorrowedRoute& borrowed, const Address& destination,
                          std::string_view source) {
    const Borrowable& objects = borrowed.objects;
    const Lane lane{objects.transmission_queue};
    bool serves_already = false;
    for (const Sender& other : list_senders(tx)) {
        if (!other.running || other.lane != lane) continue;
        if (other.channel != objects.channel)
            throw Error{
                Reason::object_in_use,
                fmt::format("channel {} already serves transmission queue {}", other.channel, lane.queue),
                "Borrow that channel, or another transmission queue."};
        serves_already = true;
    }
    const Outbound link = load_outbound(tx, objects.channel);
    if (link.diverged && link.trouble) throw link.trouble->error();
    const std::string former{borrowed.channel.text("XMITQ")};
    if (former == lane.queue && borrowed.channel.is("CONNAME", objects.connection)) {
        if (!serves_already && lane.queue != source) require_nothing_parked(tx, objects);
        return;
    }
    if (link.in_flight() > 0 && link.queue != source)
        throw holds_other_traffic(tx, objects.channel, link.queue, link.in_flight());
    if (former != lane.queue && former != source)
        if (const std::uint64_t waiting = queue_depth(tx, former); waiting > 0)
            throw holds_other_traffic(tx, objects.channel, former, waiting);
    if (lane.queue == source) return;
    require_no_other_traffic(tx, objects, destination);
    require_nothing_parked(tx, objects);
}

void save_if_altered(Transaction& tx, Object object) {
    if (require_object(tx, class_of(object.type), object.name).attributes != object.attributes)
        save_object(tx, std::move(object));
}

}  // namespace

BorrowedRoute borrow(Transaction& tx, const Borrowable& objects, const Address& destination,
                     std::string_view source) {
    BorrowedRoute borrowed = find_borrowable(tx, objects);
    require_free_channel(tx, borrowed, destination, source);
    Object remote_queue = borrowed.remote_queue;
    remote_queue.set("RNAME", destination.queue);
    remote_queue.set("RQMNAME", destination.manager);
    remote_queue.set("XMITQ", objects.transmission_queue);
    Object channel = borrowed.channel;
    channel.set("CONNAME", objects.connection);
    channel.set("XMITQ", objects.transmission_queue);
    save_if_altered(tx, std::move(remote_queue));
    save_if_altered(tx, std::move(channel));
    set_channel_mode(tx, objects.channel, ChannelMode::stopped);
    return borrowed;
}

void require_no_other_traffic(Transaction& tx, const Borrowable& objects, const Address& destination) {
    const auto goes_elsewhere = [&](const Descriptor& descriptor) {
        return !descriptor.transmission || descriptor.transmission->destination != destination;
    };
    const std::string& queue = objects.transmission_queue;
    if (const auto count = count_selected(tx, visible_lanes(tx, queue), {.descriptor_test = goes_elsewhere}))
        throw holds_other_traffic(tx, objects.channel, queue, count);
}

std::vector<Change> changes_under(Transaction& tx, const BorrowedRoute& borrowed) {
    std::vector<Change> changes;
    const auto compare = [&](const char* type, const Object& before,
                             std::initializer_list<const char*> names) {
        const Object after = require_object(tx, class_of(before.type), before.name);
        for (const char* name : names)
            if (before.text(name) != after.text(name))
                changes.push_back(
                    {type, before.name, name, std::string{before.text(name)}, std::string{after.text(name)}});
    };
    compare("QREMOTE", borrowed.remote_queue, {"RNAME", "RQMNAME", "XMITQ"});
    compare("CHANNEL", borrowed.channel, {"CONNAME", "XMITQ"});
    if (borrowed.mode != ChannelMode::started)
        changes.push_back({"CHANNEL", borrowed.channel.name, "STATUS", std::string{to_string(borrowed.mode)},
                           std::string{to_string(ChannelMode::started)}});
    return changes;
}

void lease_objects(Transaction& tx, const BorrowedRoute& borrowed, JobNumber job) {
    take_lease(tx, ObjectClass::queue, borrowed.objects.remote_queue, job);
    take_lease(tx, ObjectClass::queue, borrowed.objects.transmission_queue, job);
    take_lease(tx, ObjectClass::channel, borrowed.objects.channel, job);
}

void end_leases(Transaction& tx, const BorrowedRoute& borrowed) {
    end_lease(tx, ObjectClass::queue, borrowed.objects.remote_queue);
    end_lease(tx, ObjectClass::queue, borrowed.objects.transmission_queue);
    end_lease(tx, ObjectClass::channel, borrowed.objects.channel);
}

void put_back(Transaction& tx, const BorrowedRoute& borrowed) {
    save_if_altered(tx, borrowed.remote_queue);
    save_if_altered(tx, borrowed.channel);
    set_channel_mode(tx, borrowed.channel.name, borrowed.mode);
    tx.note_outgoing();  // Its own transmission queue may have filled meanwhile.
}

std::vector<Borrowable> completions_of(Transaction& tx, const Borrowable& given, std::size_t most) {
    const auto candidates = [&](ObjectClass object_class, const std::string& name, const auto& fits) {
        if (!name.empty()) return std::vector{require_borrowable(tx, object_class, name)};
        std::vector<Object> objects = list_objects(tx, object_class);
        std::erase_if(objects,
                      [&](const Object& one) { return one.name.starts_with("SYSTEM.") || !fits(one); });
        return objects;
    };
    const auto remote_queues = candidates(ObjectClass::queue, given.remote_queue, is_spare_remote_queue);
    const auto sends = [](const Object& channel) { return channel.type == ObjectType::sender; };
    std::vector<Borrowable> sets;
    for (const Object& channel : candidates(ObjectClass::channel, given.channel, sends)) {
        std::string queue = given.transmission_queue;
        if (queue.empty() && sends(channel)) queue = channel.text("XMITQ");
        for (const Object& remote_queue : remote_queues)
            if (sets.size() < most)
                sets.push_back({remote_queue.name, channel.name, queue, given.connection});
    }
    return sets;
}

}  // namespace qm

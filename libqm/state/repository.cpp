#include "libqm/state/repository.h"

#include <fmt/format.h>

#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/state/bulletin.h"

// Record names are names joined by blanks, which no name holds, so that a prefix finds exactly one name.

namespace qm {
namespace {

constexpr std::string_view advertised_attributes =
    "CLWLPRTY CLWLRANK DEFBIND DEFPRTY DEFPSIST DESCR PUT RNAME";
constexpr std::chrono::days farewell_grace{7};

/// A member's queues, apart from its record so that reading a key or a channel does not read them all.
struct SharedQueues {
    static constexpr std::string_view record_kind = "cluster-shared";

    std::vector<Object> queues;

    static void fields(auto& field) { field(1, &SharedQueues::queues); }
};

std::string member_name(std::string_view manager, std::string_view cluster) {
    return fmt::format("{} {}", manager, cluster);
}

/// Writes only the instances that differ. Both lists are in name order.
void replace_queues(Transaction& tx, const Member& member, std::vector<Object> queues) {
    const std::vector<Object> before = queues_of(tx, member);
    if (before == queues) return;
    const std::string name = member_name(member.manager, member.cluster);
    for (const Object& old : before)
        if (!std::ranges::binary_search(queues, old.name, {}, &Object::name))
            tx.erase<Instance>(member_name(old.name, name));
    for (const Object& queue : queues) {
        const auto old = std::ranges::lower_bound(before, queue.name, {}, &Object::name);
        if (old == before.end() || *old != queue)
            tx.save(member_name(queue.name, name), Instance{member.manager, member.cluster, queue});
    }
    if (queues.empty()) {
        tx.erase<SharedQueues>(name);
    } else {
        tx.save(name, SharedQueues{std::move(queues)});
    }
}

}  // namespace

bool names_cluster(const Object& object) {
    return find_attribute(object.type, "CLUSNL") != nullptr &&
           !(object.is("CLUSTER", "") && object.is("CLUSNL", ""));
}

std::vector<std::string> clusters_of(Transaction& tx, const Object& object) {
    const bool is_manager = object.type == ObjectType::manager;
    if (!is_manager && !names_cluster(object)) return {};
    if (const auto one = object.text(is_manager ? "REPOS" : "CLUSTER"); !one.empty())
        return {std::string{one}};
    const auto list = find_object(tx, ObjectClass::namelist, object.text(is_manager ? "REPOSNL" : "CLUSNL"));
    std::vector<std::string> names = list ? list->items("NAMES") : std::vector<std::string>{};
    std::erase(names, "");
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

Object as_advertised(const Object& object) {
    check_object_name(class_of(object.type), object.name);
    Object excerpt{.type = object.type, .name = object.name};
    for (const auto& [name, value] : object.attributes)
        if (find_attribute(object.type, name) != nullptr &&
            (object.type == ObjectType::cluster_receiver || has_word(advertised_attributes, name)))
            excerpt.set(name, value);
    return excerpt;
}

std::optional<Member> find_member(Transaction& tx, std::string_view manager, std::string_view cluster) {
    read_bulletins(tx);
    return tx.find<Member>(member_name(manager, cluster));
}

std::vector<Member> members_from(Transaction& tx, std::string_view prefix) {
    read_bulletins(tx);
    return tx.list<Member>(prefix);
}

std::vector<Member> members_of(Transaction& tx, std::string_view cluster) {
    std::vector<Member> members = members_from(tx, "");
    std::erase_if(members, [&](const Member& member) { return member.cluster != cluster; });
    return members;
}

std::vector<Instance> instances_from(Transaction& tx, std::string_view prefix) {
    read_bulletins(tx);
    return tx.list<Instance>(prefix);
}

std::vector<Instance> instances_of(Transaction& tx, std::string_view queue) {
    std::vector<Instance> instances = instances_from(tx, member_name(queue, ""));
    std::erase_if(instances, [&](const Instance& instance) { return instance.definition.name != queue; });
    return instances;
}

std::vector<Object> queues_of(Transaction& tx, const Member& member) {
    return tx.find<SharedQueues>(member_name(member.manager, member.cluster)).value_or(SharedQueues{}).queues;
}

bool adds_to(const std::optional<Member>& known, const Member& member, std::string_view source) {
    if (!known || known->version < member.version) return true;
    if (known->version > member.version || known->key != member.key) return false;
    // The same advert by another way can still vouch for a key, or show that a repository answers.
    return member.manager == source ? known->heard == Time{} : !known->vouched;
}

void store_advert(Transaction& tx, Advert advert, std::string_view source) {
    Member& member = advert.member;
    const auto before = find_member(tx, member.manager, member.cluster);
    member.stamp =
        before && before->version == member.version ? before->stamp : tx.store().reserve_numbers(1);
    member.source = source;
    member.heard = tx.now();
    const bool same_key = before && before->key == member.key;
    member.key_stamp = same_key ? before->key_stamp : member.stamp;
    member.vouched =
        (same_key && before->vouched) || (source != member.manager && source != tx.manager_name());
    save_member(tx, member);
    replace_queues(tx, member, std::move(advert.queues));
}

void save_member(Transaction& tx, const Member& member) {
    tx.save(member_name(member.manager, member.cluster), member);
}

void forget_member(Transaction& tx, const Member& member) {
    replace_queues(tx, member, {});
    tx.erase<Member>(member_name(member.manager, member.cluster));
}

std::optional<Key> vouched_key(Transaction& tx, std::string_view manager) {
    std::vector<Member> members = members_from(tx, member_name(manager, ""));
    std::erase_if(members, [&](const Member& member) {
        const bool settling =
            member.standing == Member::Standing::left && tx.now() < member.heard + farewell_grace;
        return member.manager != manager || !member.vouched || !(member.present() || settling);
    });
    if (members.empty()) return std::nullopt;
    return std::ranges::min_element(members, {}, &Member::key_stamp)->key;
}

}  // namespace qm

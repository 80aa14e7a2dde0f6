#pragma once

#include "libqm/manager/transaction.h"
#include "libqm/objects/object.h"

// What a manager knows of its clusters. Each member describes itself in an advert, which replaces all its
// earlier ones, so adverts may arrive twice, late or by several ways.

namespace qm {

/// One manager in one cluster.
struct Member {
    static constexpr std::string_view record_kind = "cluster-member";
    /// A member that has gone is remembered, so that a late advert cannot bring it back.
    enum class Standing { present, left, removed };

    std::string manager;
    std::string cluster;
    /// The advert with the higher version is the later one.
    std::uint64_t version = 0;
    /// The version at which it last asked to be told everything.
    std::uint64_t session = 0;
    Standing standing = Standing::present;
    std::string qmid;
    Key key{};
    bool repository = false;
    bool suspended = false;
    /// Its CLUSRCVR channels.
    std::vector<Object> receivers;

    // The rest is the holder's own, and means nothing to another manager.

    /// Rises with each advert that the holder stores.
    std::uint64_t stamp = 0;
    /// Who brought the advert, and when.
    std::string source;
    Time heard;
    /// The stamp at which the key was first seen.
    std::uint64_t key_stamp = 0;
    /// Whether a full repository other than the member itself has given this key.
    bool vouched = false;

    [[nodiscard]] bool present() const { return standing == Standing::present; }
    [[nodiscard]] bool is_live_repository() const { return present() && repository; }

    static void fields(auto& field) {
        field(1, &Member::manager);
        field(2, &Member::cluster);
        field(3, &Member::version);
        field(4, &Member::session);
        field(5, &Member::standing);
        field(6, &Member::qmid);
        field(7, &Member::key);
        field(8, &Member::repository);
        field(9, &Member::suspended);
        field(10, &Member::receivers);
        field(11, &Member::stamp);
        field(12, &Member::source);
        field(13, &Member::heard);
        field(14, &Member::key_stamp);
        field(15, &Member::vouched);
    }
};

struct Advert {
    Member member;
    /// The queues, aliases and manager aliases that it shares, in name order.
    std::vector<Object> queues;

    static void fields(auto& field) {
        field(1, &Advert::member);
        field(2, &Advert::queues);
    }
};

/// One member's definition of a cluster queue.
struct Instance {
    static constexpr std::string_view record_kind = "cluster-queue";

    std::string manager;
    std::string cluster;
    Object definition;

    static void fields(auto& field) {
        field(1, &Instance::manager);
        field(2, &Instance::cluster);
        field(3, &Instance::definition);
    }
};

/// The clusters that a definition names, itself or through a namelist.
std::vector<std::string> clusters_of(Transaction& tx, const Object& object);
/// Whether the definition has a CLUSTER or a CLUSNL.
bool names_cluster(const Object& object);
/// As much of a queue or a cluster receiver as other members need. Throws Error if it is not valid.
Object as_advertised(const Object& object);

std::optional<Member> find_member(Transaction& tx, std::string_view manager, std::string_view cluster);
/// Present or not, by name: those whose names start with `prefix`, and those of a cluster.
std::vector<Member> members_from(Transaction& tx, std::string_view prefix);
std::vector<Member> members_of(Transaction& tx, std::string_view cluster);
/// The instances of the queues whose names start with `prefix`, by queue and then by manager.
std::vector<Instance> instances_from(Transaction& tx, std::string_view prefix);
std::vector<Instance> instances_of(Transaction& tx, std::string_view queue);
/// The member's queues, as it advertised them.
std::vector<Object> queues_of(Transaction& tx, const Member& member);

/// Whether an advert that `source` has brought says more than what is known.
bool adds_to(const std::optional<Member>& known, const Member& member, std::string_view source);

// Call `rebuild_roster` after these.

/// Replaces all that is known of the member.
void store_advert(Transaction& tx, Advert advert, std::string_view source);
/// Rewrites the member's record alone.
void save_member(Transaction& tx, const Member& member);
void forget_member(Transaction& tx, const Member& member);

/// The key that full repositories have given for a manager. Where clusters differ, the one known longest
/// counts. A member that has left has a week to settle its messages, and one that was removed has none.
std::optional<Key> vouched_key(Transaction& tx, std::string_view manager);

}  // namespace qm

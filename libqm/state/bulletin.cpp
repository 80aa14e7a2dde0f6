#include "libqm/state/bulletin.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "libqm/base/names.h"
#include "libqm/state/roster.h"
#include "storage/files/file.h"

// A bulletin is named "CLUSTER+REPOSITORY". It holds a digest, and then what that is the digest of.

namespace qm {
namespace {

constexpr std::size_t bulletin_digest_length = 16;

struct Bulletin {
    /// The repository's, as a bulletin outlives a manager that is deleted.
    Key key{};
    std::vector<Advert> adverts;

    static void fields(auto& field) {
        field(1, &Bulletin::key);
        field(2, &Bulletin::adverts);
    }
};

/// Named after a bulletin: the edition that the manager has taken in.
struct BulletinRead {
    static constexpr std::string_view record_kind = "cluster-bulletin";

    std::string digest;

    static void fields(auto& field) { field(1, &BulletinRead::digest); }
};

std::string bulletin_digest(std::string_view content) {
    return fmt::format("{:016x}", XXH3_64bits(content.data(), content.size()));
}

/// Returns whether anything was stored.
bool read_bulletin(Transaction& tx, const std::string& name) {
    const std::size_t sign = name.find('+');
    const std::string cluster = from_file_name(name.substr(0, sign));
    const auto own = find_member(tx, tx.manager_name(), cluster);
    if (!own || own->repository) return false;
    const auto file =
        storage::File::open(bulletins_folder(tx.manager().home()) / name, storage::File::Access::read);
    std::string digest(bulletin_digest_length, '\0');
    if (!file || file->read_at(0, digest) < digest.size()) return false;
    if (tx.find<BulletinRead>(name).value_or(BulletinRead{}).digest == digest) return false;
    const auto teller = find_member(tx, from_file_name(name.substr(sign + 1)), cluster);
    if (!teller || !teller->is_live_repository()) return false;

    std::string content(file->size() - digest.size(), '\0');
    content.resize(file->read_at(digest.size(), content));
    // The repository mends a damaged one with its next change.
    if (bulletin_digest(content) != digest) return false;
    auto bulletin = storage::decode<Bulletin>(content);
    if (bulletin.key != teller->key) return false;
    tx.save(name, BulletinRead{digest});
    bool learnt = false;
    for (Advert& advert : bulletin.adverts) {
        const Member& member = advert.member;
        if (member.manager == own->manager ||
            !adds_to(find_member(tx, member.manager, cluster), member, teller->manager))
            continue;
        store_advert(tx, std::move(advert), teller->manager);
        learnt = true;
    }
    return learnt;
}

}  // namespace

std::filesystem::path bulletins_folder(const Home& home) {
    return home.managers_folder() / ".clusters";
}

bool belongs_in_bulletin(const Member& member) {
    return member.present() && !member.repository;
}

bool post_bulletin(Transaction& tx, const Member& own, const std::vector<Member>& members) {
    Bulletin bulletin{own.key};
    for (const Member& member : members)
        if (belongs_in_bulletin(member)) bulletin.adverts.push_back({member, queues_of(tx, member)});
    std::string content = storage::encode(bulletin);
    content.insert(0, bulletin_digest(content));

    const storage::Path folder = bulletins_folder(tx.manager().home());
    const storage::Path path =
        folder / fmt::format("{}+{}", to_file_name(own.cluster), to_file_name(own.manager));
    try {
        if (tx.is_snapshot()) return false;
        if (storage::read_file(path) == content) {
            storage::sync_folder(folder);  // Its writer may have died before that.
            return true;
        }
        storage::make_folder(folder, storage::Permissions::as_parent);
        storage::write_file(path, content);
        return true;
    } catch (const storage::Failure&) {
        return false;
    }
}

void read_bulletins(Transaction& tx) {
    if (!tx.is_first_look_at_clusters() || !uses_clusters(tx)) return;
    bool learnt = false;
    for (const std::string& name : storage::list_folder(bulletins_folder(tx.manager().home())))
        learnt = read_bulletin(tx, name) || learnt;
    if (learnt) rebuild_roster(tx);
}

}  // namespace qm

#include "libqm/admin/auto_cluster.h"

#include <fmt/format.h>

#include "libqm/base/error.h"
#include "libqm/define/definitions.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/types.h"
#include "libqm/rights/audit.h"

namespace qm {
namespace {

std::string repository_channel(Transaction& tx, const std::string& cluster, const std::string& repository) {
    const std::string& own = tx.manager_name();
    for (Object& channel : list_objects(tx, ObjectClass::channel))
        if (channel.type == ObjectType::cluster_receiver && channel.is("CLUSTER", cluster))
            if (const std::size_t at = channel.name.rfind(own); at != std::string::npos)
                return channel.name.replace(at, own.size(), repository);
    throw Error{
        Exit::refused,
        fmt::format("{} has no cluster receiver for {} with its own name in the channel's", own, cluster),
        "Give -ic a script with: DEFINE CHANNEL(TO.+QMNAME+) CHLTYPE(CLUSRCVR) CLUSTER(+AUTOCL+) "
        "CONNAME(+CONNAME+)"};
}

}  // namespace

void join_auto_cluster(Manager& manager, const AutoCluster& cluster) {
    Transaction tx{manager};
    for (const auto& [repository, connection] : cluster.repositories) {
        if (repository == manager.name()) {
            Object self = manager_object(tx);
            self.set("REPOS", cluster.name);
            save_object(tx, std::move(self));
        } else if (!repository.empty()) {
            Object sender{.type = ObjectType::cluster_sender,
                          .name = repository_channel(tx, cluster.name, repository)};
            check_object_name(ObjectClass::channel, sender.name);
            sender.set("CLUSTER", cluster.name);
            sender.set("CONNAME", connection);
            if (!find_object(tx, ObjectClass::channel, sender.name)) save_object(tx, std::move(sender));
        }
    }
    audit(tx, {"join cluster", cluster.name});
    tx.commit();
}

}  // namespace qm

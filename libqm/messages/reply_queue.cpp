#include "libqm/messages/reply_queue.h"

#include "libqm/channels/connection.h"
#include "libqm/define/dynamic_queue.h"
#include "libqm/manager/transaction.h"
#include "libqm/rights/check.h"
#include "libqm/routing/resolve.h"

namespace qm {

ReplyQueue::ReplyQueue(Manager& manager, std::string_view name)
    : manager_(manager), address_{std::string{name}, manager.name()} {
    constexpr std::string_view dynamic_name = "AMQ.*";
    Transaction tx{manager};
    Object queue{.type = ObjectType::model_queue};
    if (name.empty()) {
        queue.set("MAXDEPTH", "999999999");
        queue.set("MAXMSGL", std::to_string(longest_body));
    } else {
        queue = resolve_for_get(tx, name);
        require_rights(tx, {RequiredAuthority::on_queue(name, Authority::get)});
    }
    is_dynamic_ = queue.type == ObjectType::model_queue;
    if (!is_dynamic_) return;
    address_.queue =
        queue.is("DEFTYPE", "TEMPDYN")
            ? temporary_.emplace(tx, queue, dynamic_name, TemporaryQueue::Unread::dead_lettered).name()
            : create_dynamic_queue(tx, queue, dynamic_name);
    // The first request's commit syncs this one too.
    tx.commit(Sync::later);
}

ReplyQueue::~ReplyQueue() {
    temporary_.reset();
    try {
        Connection{manager_}.forward();
    } catch (const std::exception&) {
        return;  // The dead letters are stored, and only the warning is lost.
    }
}

GetOptions ReplyQueue::for_getter(GetOptions options) const {
    options.made_queue = is_dynamic_;
    return options;
}

}  // namespace qm

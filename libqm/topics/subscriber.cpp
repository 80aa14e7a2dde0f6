#include "libqm/topics/subscriber.h"

#include <fmt/format.h>

#include "libqm/channels/connection.h"
#include "libqm/define/definitions.h"
#include "libqm/define/subscribing.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/manager/transaction.h"
#include "libqm/manager/user.h"
#include "libqm/objects/catalog.h"

namespace qm {

Subscriber::Subscriber(Manager& manager, std::string_view filter) : manager_(manager) {
    check_topic_string(filter);
    // What is on its way was published before this subscription began.
    Connection{manager}.receive();
    Transaction tx{manager};
    end_lapsed_subscriptions(tx);
    Object wanted{.type = ObjectType::subscription,
                  .name = fmt::format("SYSTEM.NDURABLE.{:016X}", tx.store().reserve_numbers(1))};
    wanted.set("TOPICSTR", filter);
    wanted.set("DESTCLAS", "MANAGED");
    wanted.set("DURABLE", "NO");
    wanted.set("SUBTYPE", "API");
    wanted.set("SUBUSER", current_user_name(tx.identity()));
    check_subscribing(tx, wanted, nullptr);
    save_object(tx, wanted);

    const Object made = require_object(tx, ObjectClass::subscription, wanted.name);
    queue_ = made.text("DEST");
    life_ = hold_subscription(tx, made);
    if (!life_)
        throw Error{Exit::try_later, "a subscriber from before a restore is still running", "Try again."};
    tx.commit();
}

Subscriber::~Subscriber() {
    life_.reset();
    try {
        Transaction tx{manager_, Manager::Need::any_state};
        end_lapsed_subscriptions(tx);
        tx.commit();
    } catch (const std::exception&) {
        return;  // The next publication that it matches deletes it.
    }
}

}  // namespace qm

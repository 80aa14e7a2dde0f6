#include "libqm/define/definitions.h"

#include "libqm/base/text.h"
#include "libqm/define/channel_control.h"
#include "libqm/define/dynamic_queue.h"
#include "libqm/define/subscribing.h"
#include "libqm/delivery/log.h"
#include "libqm/delivery/subscriptions.h"
#include "libqm/delivery/triggers.h"
#include "libqm/manager/agenda.h"
#include "libqm/objects/lease.h"
#include "libqm/objects/running.h"
#include "libqm/objects/types.h"
#include "libqm/queues/queue.h"
#include "libqm/state/roster.h"

namespace qm {

void save_object(Transaction& tx, Object object) {
    const ObjectClass object_class = class_of(object.type);
    check_object_name(object_class, object.name);
    require_not_leased(tx, object_class, object.name);
    note_definition_change(tx, object);
    if (object.created == Time{}) {
        object.created = tx.now();
        if (object_class == ObjectClass::subscription) object.set("SUBID", to_hex(tx.new_ids(1)));
    }
    object.altered = tx.now();
    if (object_class == ObjectClass::subscription) enrol_subscription(tx, object);
    if (object.type == ObjectType::local_queue) tx.store().create(Lane{object.name});
    if (object_class == ObjectClass::channel) drop_agenda(tx);
    store_object(tx, object);
}

void delete_object(Transaction& tx, const Object& object) {
    const ObjectClass object_class = class_of(object.type);
    if (object_class == ObjectClass::subscription) return end_subscription(tx, object);
    require_not_leased(tx, object_class, object.name);
    if (object.type == ObjectType::local_queue) {
        forget_queue(tx, object.name);
        forget_triggers(tx, object.name);
        forget_creators(tx, object.name);
    }
    if (object_class == ObjectClass::channel) forget_channel(tx, object);
    if (object_class == ObjectClass::topic) forget_log(tx, object);
    if (object_class == ObjectClass::listener || object_class == ObjectClass::service)
        forget_running(tx, object);
    note_definition_change(tx, object);
    erase_object(tx, object);
}

}  // namespace qm

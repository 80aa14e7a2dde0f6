#include "libqm/define/defaults.h"

#include <fmt/format.h>

#include <initializer_list>

#include "libqm/define/definitions.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/stamps.h"
#include "libqm/objects/types.h"
#include "libqm/rights/channel_rules.h"

namespace qm {
namespace {

using Settings = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// Adds an object for each of `names`, which are separated by blanks and lack their "SYSTEM.".
void add_defaults(std::vector<Object>& objects, ObjectType type, std::string_view names,
                  Settings settings = {}) {
    for (const auto& name : split(names, ' ')) {
        Object& object = objects.emplace_back(Object{.type = type, .name = "SYSTEM." + name});
        for (const auto& [attribute, value] : settings) object.set(attribute, value);
    }
}

void add_default_queues(std::vector<Object>& objects) {
    using enum ObjectType;
    add_defaults(objects, local_queue,
                 "ADMIN.ACCOUNTING.QUEUE ADMIN.ACTIVITY.QUEUE ADMIN.CHANNEL.EVENT ADMIN.COMMAND.EVENT "
                 "ADMIN.COMMAND.QUEUE ADMIN.CONFIG.EVENT ADMIN.LOGGER.EVENT ADMIN.PERFM.EVENT "
                 "ADMIN.PUBSUB.EVENT ADMIN.QMGR.EVENT ADMIN.STATISTICS.QUEUE ADMIN.TRACE.ACTIVITY.QUEUE "
                 "ADMIN.TRACE.ROUTE.QUEUE",
                 {{"MAXDEPTH", "3000"}});
    add_defaults(objects, local_queue,
                 "AMQP.COMMAND.QUEUE BROKER.ADMIN.STREAM BROKER.CONTROL.QUEUE BROKER.DEFAULT.STREAM "
                 "BROKER.INTER.BROKER.COMMUNICATIONS CHANNEL.INITQ CHANNEL.SYNCQ CICS.INITIATION.QUEUE "
                 "DDELAY.LOCAL.QUEUE DEFAULT.INITIATION.QUEUE DOTNET.XARECOVERY.QUEUE HIERARCHY.STATE "
                 "INTER.QMGR.CONTROL INTER.QMGR.FANREQ INTER.QMGR.PUBS INTERNAL.REPLY.QUEUE "
                 "INTERNAL.REQUEST.QUEUE PENDING.DATA.QUEUE PROTECTION.ERROR.QUEUE PROTECTION.POLICY.QUEUE "
                 "REST.REPLY.QUEUE SELECTION.EVALUATION.QUEUE SELECTION.VALIDATION.QUEUE");
    add_defaults(objects, local_queue,
                 "AUTH.DATA.QUEUE CHLAUTH.DATA.QUEUE CLUSTER.COMMAND.QUEUE CLUSTER.HISTORY.QUEUE "
                 "CLUSTER.REPOSITORY.QUEUE DEAD.LETTER.QUEUE DURABLE.SUBSCRIBER.QUEUE RETAINED.PUB.QUEUE",
                 {{"MAXDEPTH", "999999999"}});
    const Settings transmission = {{"USAGE", "XMITQ"}, {"MAXDEPTH", "999999999"}, {"MAXMSGL", "104857600"}};
    add_defaults(objects, local_queue, "CLUSTER.TRANSMIT.QUEUE", transmission);
    add_defaults(objects, model_queue, "CLUSTER.TRANSMIT.MODEL.QUEUE", transmission);
    objects.back().set("DEFTYPE", "PERMDYN");
    add_defaults(objects, model_queue, "DURABLE.MODEL.QUEUE NDURABLE.MODEL.QUEUE",
                 {{"DEFTYPE", "PERMDYN"}, {"MAXDEPTH", "999999999"}, {"MAXMSGL", "104857600"}});
    add_defaults(objects, model_queue, "JMS.TEMPQ.MODEL MQEXPLORER.REPLY.MODEL MQSC.REPLY.QUEUE");
}

void add_default_topics(std::vector<Object>& objects) {
    using enum ObjectType;
    add_defaults(objects, topic, "BASE.TOPIC",
                 {{"CAPEXPRY", "NOLIMIT"},
                  {"DURSUB", "YES"},
                  {"PUB", "ENABLED"},
                  {"SUB", "ENABLED"},
                  {"DEFPSIST", "NO"},
                  {"DEFPRTY", "0"},
                  {"DEFPRESP", "SYNC"},
                  {"PMSGDLV", "ALLDUR"},
                  {"NPMSGDLV", "ALLAVAIL"},
                  {"PUBSCOPE", "ALL"},
                  {"SUBSCOPE", "ALL"},
                  {"MDURMDL", "SYSTEM.DURABLE.MODEL.QUEUE"},
                  {"MNDURMDL", "SYSTEM.NDURABLE.MODEL.QUEUE"},
                  {"MCAST", "DISABLED"},
                  {"COMMINFO", "SYSTEM.DEFAULT.COMMINFO.MULTICAST"},
                  {"USEDLQ", "YES"}});
    add_defaults(objects, topic, "ADMIN.TOPIC", {{"TOPICSTR", "$SYS/MQ"}, {"WILDCARD", "BLOCK"}});
    add_defaults(objects, topic, "BROKER.ADMIN.STREAM",
                 {{"TOPICSTR", "SYSTEM.BROKER.ADMIN.STREAM"}, {"WILDCARD", "BLOCK"}});
    add_defaults(objects, topic, "BROKER.DEFAULT.STREAM BROKER.DEFAULT.SUBPOINT");
    add_defaults(objects, namelist, "QPUBSUB.QUEUE.NAMELIST",
                 {{"NAMES", "SYSTEM.BROKER.DEFAULT.STREAM,SYSTEM.BROKER.ADMIN.STREAM"}});
    add_defaults(objects, namelist, "QPUBSUB.SUBPOINT.NAMELIST",
                 {{"NAMES", "SYSTEM.BROKER.DEFAULT.SUBPOINT"}});
}

}  // namespace

std::vector<Object> default_objects() {
    std::vector<Object> objects;
    for (const TypeInfo& info : object_types())
        if (!info.pattern.empty()) objects.push_back({.type = info.type, .name = std::string{info.pattern}});
    add_default_queues(objects);
    add_default_topics(objects);
    add_defaults(objects, ObjectType::receiver, "AUTO.RECEIVER", {{"DESCR", "Auto-defined by"}});
    add_defaults(objects, ObjectType::server_connection, "AUTO.SVRCONN", {{"DESCR", "Auto-defined by"}});
    add_defaults(objects, ObjectType::service, "AMQP.SERVICE", {{"SERVTYPE", "SERVER"}});
    return objects;
}

void create_manager_object(Transaction& tx) {
    Object manager{.type = ObjectType::manager, .name = tx.manager_name()};
    manager.set("QMID", fmt::format("{}_{}_{}", manager.name, mqsc_date(tx.now()), mqsc_time(tx.now())));
    save_object(tx, std::move(manager));
}

std::size_t create_default_objects(Transaction& tx) {
    create_manager_object(tx);
    const auto objects = default_objects();
    for (const Object& object : objects) save_object(tx, object);
    for (const ChannelRule& rule : default_channel_rules()) save_channel_rule(tx, rule);
    return objects.size();
}

std::size_t reset_default_objects(Transaction& tx) {
    std::size_t count = 0;
    for (Object& object : default_objects()) {
        const auto before = find_object(tx, class_of(object.type), object.name);
        if (before && before->type != object.type) continue;
        if (before) object.created = before->created;
        if (!before || before->attributes != object.attributes) save_object(tx, std::move(object));
        ++count;
    }
    return count;
}

}  // namespace qm

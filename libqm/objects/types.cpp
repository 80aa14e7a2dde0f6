#include "libqm/objects/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/objects/attribute.h"

namespace qm {
namespace {

using Type = ObjectType;
using Class = ObjectClass;

constexpr auto type_table = std::to_array<TypeInfo>({
    {Type::manager, Class::manager, "QMGR", "", "QMGR", ""},
    {Type::local_queue, Class::queue, "QLOCAL", "", "QLOCAL", "SYSTEM.DEFAULT.LOCAL.QUEUE"},
    {Type::alias_queue, Class::queue, "QALIAS", "", "QALIAS", "SYSTEM.DEFAULT.ALIAS.QUEUE"},
    {Type::remote_queue, Class::queue, "QREMOTE", "", "QREMOTE", "SYSTEM.DEFAULT.REMOTE.QUEUE"},
    {Type::model_queue, Class::queue, "QMODEL", "", "QMODEL", "SYSTEM.DEFAULT.MODEL.QUEUE"},
    {Type::sender, Class::channel, "CHANNEL", "CHLTYPE", "SDR", "SYSTEM.DEF.SENDER", "CONNAME XMITQ"},
    {Type::server, Class::channel, "CHANNEL", "CHLTYPE", "SVR", "SYSTEM.DEF.SERVER", "XMITQ"},
    {Type::receiver, Class::channel, "CHANNEL", "CHLTYPE", "RCVR", "SYSTEM.DEF.RECEIVER"},
    {Type::requester, Class::channel, "CHANNEL", "CHLTYPE", "RQSTR", "SYSTEM.DEF.REQUESTER", "CONNAME"},
    {Type::cluster_sender, Class::channel, "CHANNEL", "CHLTYPE", "CLUSSDR", "SYSTEM.DEF.CLUSSDR", "CONNAME"},
    {Type::cluster_receiver, Class::channel, "CHANNEL", "CHLTYPE", "CLUSRCVR", "SYSTEM.DEF.CLUSRCVR"},
    {Type::server_connection, Class::channel, "CHANNEL", "CHLTYPE", "SVRCONN", "SYSTEM.DEF.SVRCONN"},
    {Type::client_connection, Class::client_channel, "CHANNEL", "CHLTYPE", "CLNTCONN", "SYSTEM.DEF.CLNTCONN",
     "CONNAME"},
    {Type::amqp_channel, Class::channel, "CHANNEL", "CHLTYPE", "AMQP", "SYSTEM.DEF.AMQP"},
    {Type::listener, Class::listener, "LISTENER", "", "LISTENER", "SYSTEM.DEFAULT.LISTENER.TCP", "TRPTYPE"},
    {Type::namelist, Class::namelist, "NAMELIST", "", "NAMELIST", "SYSTEM.DEFAULT.NAMELIST"},
    {Type::process, Class::process, "PROCESS", "", "PROCESS", "SYSTEM.DEFAULT.PROCESS"},
    {Type::topic, Class::topic, "TOPIC", "", "TOPIC", "SYSTEM.DEFAULT.TOPIC", "TOPICSTR"},
    {Type::subscription, Class::subscription, "SUB", "", "SUB", "SYSTEM.DEFAULT.SUB"},
    {Type::service, Class::service, "SERVICE", "", "SERVICE", "SYSTEM.DEFAULT.SERVICE"},
    {Type::authinfo_idpwos, Class::authinfo, "AUTHINFO", "AUTHTYPE", "IDPWOS",
     "SYSTEM.DEFAULT.AUTHINFO.IDPWOS"},
    {Type::authinfo_idpwldap, Class::authinfo, "AUTHINFO", "AUTHTYPE", "IDPWLDAP",
     "SYSTEM.DEFAULT.AUTHINFO.IDPWLDAP"},
    {Type::authinfo_ocsp, Class::authinfo, "AUTHINFO", "AUTHTYPE", "OCSP", "SYSTEM.DEFAULT.AUTHINFO.OCSP"},
    {Type::authinfo_crlldap, Class::authinfo, "AUTHINFO", "AUTHTYPE", "CRLLDAP",
     "SYSTEM.DEFAULT.AUTHINFO.CRLLDAP"},
    {Type::comminfo, Class::comminfo, "COMMINFO", "", "COMMINFO", "SYSTEM.DEFAULT.COMMINFO.MULTICAST"},
    {Type::mqtt_channel, Class::channel, "CHANNEL", "CHLTYPE", "MQTT", ""},
});
static_assert(std::ranges::is_sorted(type_table, {}, &TypeInfo::type) &&
              static_cast<std::size_t>(type_table.back().type) + 1 == type_table.size());

}  // namespace

std::span<const TypeInfo> object_types() {
    return type_table;
}

const TypeInfo& type_info(ObjectType type) {
    return type_table.at(static_cast<std::size_t>(type));
}

ObjectClass class_of(ObjectType type) {
    return type_info(type).object_class;
}

bool is_inert(ObjectType type) {
    const Class object_class = class_of(type);
    return type == Type::amqp_channel || type == Type::mqtt_channel ||
           object_class == Class::client_channel || object_class == Class::authinfo ||
           object_class == Class::comminfo;
}

std::string_view noun(ObjectClass object_class) {
    switch (object_class) {
        case Class::manager: return "queue manager";
        case Class::queue: return "queue";
        case Class::channel: return "channel";
        case Class::client_channel: return "client channel";
        case Class::listener: return "listener";
        case Class::namelist: return "namelist";
        case Class::process: return "process";
        case Class::topic: return "topic";
        case Class::subscription: return "subscription";
        case Class::service: return "service";
        case Class::authinfo: return "authentication information object";
        case Class::comminfo: return "communication information object";
    }
    return "object";
}

void check_object_name(ObjectClass object_class, std::string_view name) {
    const auto refuse = [&](const std::string& rule) {
        throw Error(Reason::object_name_error,
                    fmt::format("'{}' is not a valid {} name", printable(name), noun(object_class)), rule);
    };
    if (object_class == Class::subscription) {
        if (name.empty() || name.size() > longest_topic_string || has_control_characters(name))
            refuse(fmt::format("Use 1 to {} printable characters.", longest_topic_string));
        return;
    }
    const bool channel = object_class == Class::channel || object_class == Class::client_channel;
    const std::size_t longest = channel ? longest_channel_name : longest_name;
    if (!is_valid_name(name, longest))
        refuse(fmt::format("Use 1 to {} of the characters A-Z a-z 0-9 . / _ %", longest));
}

}  // namespace qm

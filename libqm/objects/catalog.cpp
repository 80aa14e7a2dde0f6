#include "libqm/objects/catalog.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/error.h"
#include "libqm/base/names.h"
#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/types.h"

namespace qm {
namespace {

/// An index from topic strings to the names of their topics.
constexpr std::string_view topic_string_kind = "topicstr";

/// An index of channels, under "XMITQ CHANNEL".
constexpr std::string_view queue_channel_kind = "xmitq-channel";

std::string queue_channel_key(const Object& channel) {
    const bool has_queue = channel.type == ObjectType::sender || channel.type == ObjectType::server;
    return fmt::format("{} {}", has_queue ? channel.text("XMITQ") : "", channel.name);
}

/// These words are stored.
std::string_view record_kind_of(ObjectClass object_class) {
    switch (object_class) {
        case ObjectClass::manager: return "qmgr";
        case ObjectClass::queue: return "queue";
        case ObjectClass::channel: return "channel";
        case ObjectClass::client_channel: return "clntconn";
        case ObjectClass::listener: return "listener";
        case ObjectClass::namelist: return "namelist";
        case ObjectClass::process: return "process";
        case ObjectClass::topic: return "topic";
        case ObjectClass::subscription: return "sub";
        case ObjectClass::service: return "service";
        case ObjectClass::authinfo: return "authinfo";
        case ObjectClass::comminfo: return "comminfo";
    }
    return {};
}

Object decode_object(ObjectClass object_class, std::string_view bytes) {
    auto object = storage::decode<Object>(bytes);
    if (static_cast<std::size_t>(object.type) >= object_types().size() ||
        class_of(object.type) != object_class)
        storage::codec::malformed();
    return object;
}

/// Takes the object's stored definition, if it has one, out of the index of its class.
void unindex(Transaction& tx, ObjectClass object_class, const std::string& name) {
    const bool is_channel = object_class == ObjectClass::channel;
    if (!is_channel && object_class != ObjectClass::topic) return;
    const std::string_view index = is_channel ? queue_channel_kind : topic_string_kind;
    if (is_damaged(tx, object_class, name)) {
        for (const auto& entry : tx.store().records(index))
            if (entry.value == name) tx.store().erase_record(index, entry.name);
    } else if (const auto stored = find_object(tx, object_class, name)) {
        tx.store().erase_record(
            index, is_channel ? queue_channel_key(*stored) : std::string{stored->text("TOPICSTR")});
    }
}

/// A temporary queue is made and deleted for each request, and only its maker waits on it.
void wake_consumers_for(Transaction& tx, const Object& changed) {
    if (changed.type != ObjectType::local_queue || !changed.is("DEFTYPE", "TEMPDYN"))
        tx.store().wake_every_consumer();
}

}  // namespace

Object manager_object(Transaction& tx) {
    auto object = find_object(tx, ObjectClass::manager, tx.manager_name());
    if (!object) storage::codec::malformed();
    return std::move(*object);
}

std::optional<Object> find_object(Transaction& tx, ObjectClass object_class, std::string_view name) {
    const auto bytes = tx.store().record(record_kind_of(object_class), name);
    if (!bytes) return std::nullopt;
    return decode_object(object_class, *bytes);
}

Object require_object(Transaction& tx, ObjectClass object_class, std::string_view name) {
    if (auto object = find_object(tx, object_class, name)) return std::move(*object);
    throw missing_object(tx, object_class, name);
}

Error missing_object(Transaction& tx, ObjectClass object_class, std::string_view name) {
    std::string cure = near_miss(tx, object_class, name);
    if (cure.empty() && object_class == ObjectClass::queue && is_valid_name(name))
        cure = "To create it: " + mqsc_line(tx.manager_name(), "DEFINE QLOCAL", name);
    return unknown_object(tx, object_class, name, std::move(cure));
}

Error unknown_object(Transaction& tx, ObjectClass object_class, std::string_view name, std::string cure) {
    return {object_class == ObjectClass::channel ? Reason::unknown_channel_name : Reason::unknown_object_name,
            fmt::format("{} {} does not exist on {}", noun(object_class), printable(name), tx.manager_name()),
            std::move(cure)};
}

std::string near_miss(Transaction& tx, ObjectClass object_class, std::string_view name) {
    const std::vector<std::string> names = tx.store().record_names(record_kind_of(object_class));
    const auto meant = nearest(name, names);
    if (!meant) return {};
    const bool only_case = to_upper(*meant) == to_upper(name);
    return fmt::format(
        "Did you mean {}?{}", *meant,
        only_case ? " Names are case-sensitive, and MQSC folds unquoted names to upper case." : "");
}

std::vector<Object> list_objects(Transaction& tx, ObjectClass object_class, std::string_view prefix) {
    std::vector<Object> objects;
    for (const auto& record : tx.store().records(record_kind_of(object_class), prefix))
        objects.push_back(decode_object(object_class, record.value));
    return objects;
}

ReadableObjects readable_objects(Transaction& tx, ObjectClass object_class) {
    ReadableObjects found;
    if (!storage::damage_in([&] { found.sound = list_objects(tx, object_class); })) return found;
    for (const std::string& name : tx.store().record_names(record_kind_of(object_class)))
        if (auto damage =
                storage::damage_in([&] { found.sound.push_back(require_object(tx, object_class, name)); }))
            found.damaged[name] = std::move(*damage);
    return found;
}

bool is_damaged(Transaction& tx, ObjectClass object_class, std::string_view name) {
    return storage::damage_in([&] { find_object(tx, object_class, name); }) &&
           std::ranges::count(tx.store().record_names(record_kind_of(object_class), name), name) > 0;
}

Object pattern_of(Transaction& tx, ObjectType type) {
    auto pattern = find_object(tx, class_of(type), type_info(type).pattern);
    return pattern && pattern->type == type ? std::move(*pattern) : Object{.type = type};
}

std::optional<std::string> topic_named_by(Transaction& tx, std::string_view topic_string) {
    return tx.store().record(topic_string_kind, topic_string);
}

std::vector<Object> channels_of_queue(Transaction& tx, std::string_view queue) {
    std::vector<Object> channels;
    for (const auto& record : tx.store().records(queue_channel_kind, fmt::format("{} ", queue)))
        channels.push_back(require_object(tx, ObjectClass::channel, record.value));
    return channels;
}

void store_object(Transaction& tx, const Object& object) {
    const ObjectClass object_class = class_of(object.type);
    unindex(tx, object_class, object.name);
    if (object.type == ObjectType::topic && !object.is("TOPICSTR", ""))
        tx.store().put_record(topic_string_kind, object.text("TOPICSTR"), object.name);
    if (object_class == ObjectClass::channel)
        tx.store().put_record(queue_channel_kind, queue_channel_key(object), object.name);
    tx.store().put_record(record_kind_of(object_class), object.name, storage::encode(object));
    wake_consumers_for(tx, object);
}

void erase_object(Transaction& tx, const Object& object) {
    const ObjectClass object_class = class_of(object.type);
    unindex(tx, object_class, object.name);
    tx.store().erase_record(record_kind_of(object_class), object.name);
    wake_consumers_for(tx, object);
}

void reindex_objects(Transaction& tx) {
    for (const std::string_view kind : {topic_string_kind, queue_channel_kind})
        for (const auto& record : tx.store().records(kind)) tx.store().erase_record(kind, record.name);
    for (const ObjectClass indexed : {ObjectClass::topic, ObjectClass::channel})
        for (const Object& object : list_objects(tx, indexed)) store_object(tx, object);
}

}  // namespace qm

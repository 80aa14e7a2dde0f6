#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "storage/model/descriptor.h"

namespace qm {

/// The namespaces of objects: two objects of one class cannot share a name.
enum class ObjectClass {
    manager,
    queue,
    channel,
    client_channel,
    listener,
    namelist,
    process,
    topic,
    subscription,
    service,
    authinfo,
    comminfo,
};

/// The values are stored: add new ones at the end.
enum class ObjectType {
    manager,
    local_queue,
    alias_queue,
    remote_queue,
    model_queue,
    sender,
    server,
    receiver,
    requester,
    cluster_sender,
    cluster_receiver,
    server_connection,
    client_connection,
    amqp_channel,
    listener,
    namelist,
    process,
    topic,
    subscription,
    service,
    authinfo_idpwos,
    authinfo_idpwldap,
    authinfo_ocsp,
    authinfo_crlldap,
    comminfo,
    mqtt_channel,
};

ObjectClass class_of(ObjectType type);

/// The value that an attribute has been given.
struct Setting {
    std::string name;
    std::string value;

    bool operator==(const Setting&) const = default;
    static void fields(auto& field) {
        field(1, &Setting::name);
        field(2, &Setting::value);
    }
};

/// A definition. Attributes are named as in MQSC, and asking for one that the type lacks is a logic error.
struct Object {
    ObjectType type = ObjectType::manager;
    std::string name;
    /// Only the attributes that differ from the attribute table's defaults, by name.
    std::vector<Setting> attributes;
    Time created;
    Time altered;

    /// The value as DISPLAY shows it, except that blank is "" and a flag such as TRIGGER is YES or NO.
    [[nodiscard]] std::string_view text(std::string_view attribute) const;
    /// -1 where the value is a word, such as NOLIMIT.
    [[nodiscard]] std::int64_t number(std::string_view attribute) const;
    /// The items of a list such as NAMES.
    [[nodiscard]] std::vector<std::string> items(std::string_view attribute) const;
    [[nodiscard]] bool is(std::string_view attribute, std::string_view value) const {
        return text(attribute) == value;
    }
    /// Throws Error (refused) if the attribute table does not allow the value.
    void set(std::string_view attribute, std::string_view value);

    bool operator==(const Object&) const = default;
    static void fields(auto& field) {
        field(1, &Object::type);
        field(2, &Object::name);
        field(3, &Object::attributes);
        field(4, &Object::created);
        field(5, &Object::altered);
    }
};

}  // namespace qm

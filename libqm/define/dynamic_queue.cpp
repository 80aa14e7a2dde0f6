#include "libqm/define/dynamic_queue.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/define/definitions.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"

namespace qm {
namespace {

/// A record for each queue that has any. Its value is their names, with a NUL between them.
constexpr std::string_view creators_kind = "creators";

}  // namespace

std::string create_dynamic_queue(Transaction& tx, const Object& model, std::string_view pattern,
                                 std::string_view type) {
    Object queue{.type = ObjectType::local_queue, .name = std::string{pattern}};
    if (pattern.ends_with('*'))
        queue.name =
            fmt::format("{}{:016X}", pattern.substr(0, pattern.size() - 1), tx.store().reserve_numbers(1));
    if (find_object(tx, ObjectClass::queue, queue.name))
        throw Error{Reason::object_already_exists,
                    fmt::format("queue {} exists on {}", queue.name, tx.manager_name()),
                    "End the dynamic queue's name with *, or put to that queue itself."};
    for (const Attribute& attribute : attributes_of(ObjectClass::queue))
        if (attribute.belongs_to(model.type) && !attribute.is_read_only &&
            find_attribute(queue.type, attribute.name) != nullptr)
            queue.set(attribute.name, model.text(attribute.name));
    queue.set("DEFTYPE", type);
    save_object(tx, queue);
    return queue.name;
}

void note_creators(Transaction& tx, const std::string& queue, const std::vector<std::string>& users) {
    if (users.empty()) return;
    tx.store().put_record(creators_kind, queue, fmt::to_string(fmt::join(users, std::string_view{"\0", 1})));
}

bool is_creator(Transaction& tx, const std::string& queue, const std::string& user) {
    const auto users = tx.store().record(creators_kind, queue);
    return users && std::ranges::count(split(*users, '\0'), user) > 0;
}

void forget_creators(Transaction& tx, const std::string& queue) {
    tx.store().erase_record(creators_kind, queue);
}

}  // namespace qm

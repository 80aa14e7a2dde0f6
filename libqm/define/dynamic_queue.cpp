#include "libqm/define/dynamic_queue.h"

#include <fmt/format.h>

#include "libqm/define/definitions.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/attribute.h"
#include "libqm/objects/catalog.h"

namespace qm {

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

}  // namespace qm

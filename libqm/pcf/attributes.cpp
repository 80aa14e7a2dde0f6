#include "libqm/pcf/attributes.h"

#include <fmt/format.h>

#include "libqm/base/names.h"
#include "libqm/channels/connection.h"
#include "libqm/define/definitions.h"
#include "libqm/define/rules.h"
#include "libqm/manager/transaction.h"
#include "libqm/mqsc/commands/kinds.h"
#include "libqm/mqsc/display.h"
#include "libqm/pcf/selectors.h"
#include "libqm/rights/audit.h"
#include "mqi_numbers.h"

namespace qm::pcf {
namespace {

std::optional<mqsc::Field> field_of(Transaction& tx, const Object& object, std::string_view name) {
    const TypeInfo& info = type_info(object.type);
    if (name == mqsc::wording_of(info.object_class).name_field) return mqsc::Field{name, object.name};
    if (name == mqsc::type_field(info)) return mqsc::Field{name, std::string{info.word}};
    const Attribute* attribute = find_attribute(object.type, name);
    if (attribute == nullptr) return std::nullopt;
    std::optional<OpenHandles> handles;
    if (has_word("IPPROCS OPPROCS", name)) handles.emplace(tx.manager());
    return mqsc::Field::of(*attribute,
                           mqsc::current_value(tx, object, *attribute, handles ? &*handles : nullptr));
}

struct Settable {
    std::int32_t selector;
    /// The reason for a value that it cannot have.
    std::int32_t refusal;
};

constexpr Settable settables[] = {
    {MQIA_INHIBIT_GET, MQRC_INHIBIT_VALUE_ERROR},
    {MQIA_INHIBIT_PUT, MQRC_INHIBIT_VALUE_ERROR},
    {MQIA_TRIGGER_CONTROL, MQRC_TRIGGER_CONTROL_ERROR},
    {MQIA_TRIGGER_TYPE, MQRC_TRIGGER_TYPE_ERROR},
    {MQIA_TRIGGER_DEPTH, MQRC_TRIGGER_DEPTH_ERROR},
    {MQIA_TRIGGER_MSG_PRIORITY, MQRC_TRIGGER_MSG_PRIORITY_ERR},
    {MQCA_TRIGGER_DATA, MQRC_CHAR_ATTRS_ERROR},
    {MQIA_DIST_LISTS, MQRC_INT_ATTRS_ARRAY_ERROR},
};

/// Returns the attribute's name.
std::string_view set_attribute(Object& queue, const Parameter& value) {
    const auto* settable = std::ranges::find(settables, value.id, &Settable::selector);
    const Selector* selector = find_selector(selectors_of(ObjectClass::queue), value.id);
    if (settable == std::end(settables) || find_attribute(queue.type, selector->name) == nullptr)
        throw Error{Reason{MQRC_SELECTOR_ERROR},
                    fmt::format("MQSET cannot set selector {} of the {} {}", value.id,
                                type_info(queue.type).word, queue.name),
                    "Change it with ALTER in runmqsc, or with PCF."};
    try {
        queue.set(selector->name, selector->decode(value).at(0));
    } catch (const Error& error) {
        throw Error{Reason{settable->refusal}, error.what()};
    }
    return selector->name;
}

}  // namespace

std::optional<std::size_t> selector_length(ObjectClass object_class, std::int32_t selector) {
    const Selector* found = find_selector(selectors_of(object_class), selector);
    return found == nullptr ? std::nullopt : std::optional{found->length};
}

std::optional<Parameter> inquire(Transaction& tx, const Object& object, std::int32_t selector) {
    const Selector* found = find_selector(selectors_of(class_of(object.type)), selector);
    const auto field = found == nullptr ? std::nullopt : field_of(tx, object, found->name);
    auto parameter = field ? found->encode(*field) : std::nullopt;
    if (parameter && found->length != 0)
        for (std::string& text : parameter->strings) text.resize(found->length);
    return parameter;
}

void set_attributes(Manager& manager, std::string_view queue, std::span<const Parameter> values) {
    Transaction tx{manager};
    const auto before = find_object(tx, ObjectClass::queue, queue);
    if (!before) throw Error{Reason::q_deleted, fmt::format("queue {} has been deleted", queue)};
    Object after = *before;
    std::vector<std::string> settings;
    for (const Parameter& value : values) {
        const std::string_view name = set_attribute(after, value);
        settings.push_back(fmt::format("{}({})", name, mqsc_quoted(after.text(name))));
    }
    if (after == *before) return;
    check_definition(tx, after, &*before);
    save_object(tx, std::move(after));
    audit(tx, {"mqset", before->name, fmt::to_string(fmt::join(settings, " "))});
    tx.commit();
    Connection{manager}.forward_change();
}

}  // namespace qm::pcf

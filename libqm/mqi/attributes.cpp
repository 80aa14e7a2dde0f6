#include "libqm/mqi/attributes.h"

#include <algorithm>
#include <span>

#include "libqm/channels/connection.h"
#include "libqm/mqi/open.h"
#include "libqm/objects/catalog.h"
#include "libqm/pcf/attributes.h"
#include "libqm/routing/workload.h"

namespace qm::mqi {
namespace {

std::span<const MQLONG> selectors_in(const AttributeArrays& arrays) {
    constexpr MQLONG max_selectors = 256;
    if (arrays.selector_count < 0) refuse(MQRC_SELECTOR_COUNT_ERROR);
    if (arrays.selector_count > max_selectors) refuse(MQRC_SELECTOR_LIMIT_EXCEEDED);
    if (arrays.integer_count < 0) refuse(MQRC_INT_ATTR_COUNT_ERROR);
    if (arrays.character_count < 0) refuse(MQRC_CHAR_ATTR_LENGTH_ERROR);
    if (arrays.selector_count > 0) required(arrays.selectors, MQRC_SELECTOR_ERROR);
    if (arrays.integer_count > 0) required(arrays.integers, MQRC_INT_ATTRS_ARRAY_ERROR);
    if (arrays.character_count > 0) required(arrays.characters, MQRC_CHAR_ATTRS_ERROR);
    return {arrays.selectors, static_cast<std::size_t>(arrays.selector_count)};
}

/// An instance of a cluster queue that has no definition here.
std::optional<Object> advertised_queue(Transaction& tx, const Handle& handle) {
    if (handle.type != MQOT_Q || find_object(tx, ObjectClass::queue, handle.address.queue))
        return std::nullopt;
    const Route route = resolve(tx, handle.address);
    return route.workload ? std::optional{route.workload->candidates.front().definition} : std::nullopt;
}

/// Nothing for the attributes that members do not tell each other.
std::optional<pcf::Parameter> inquire_advertised(Transaction& tx, const Object& queue, MQLONG selector) {
    constexpr std::array told{MQCA_Q_NAME,          MQCA_Q_DESC,       MQIA_DEF_BIND,
                              MQIA_DEF_PERSISTENCE, MQIA_DEF_PRIORITY, MQIA_INHIBIT_PUT};
    if (selector == MQIA_Q_TYPE) return pcf::Parameter::of(selector, MQQT_CLUSTER);
    return std::ranges::count(told, selector) > 0 ? pcf::inquire(tx, queue, selector) : std::nullopt;
}

Object object_of(Transaction& tx, const Handle& handle) {
    if (handle.type == MQOT_Q_MGR) return manager_object(tx);
    auto object = find_object(tx, class_of_type(handle.type), handle.address.queue);
    if (!object)
        refuse(handle.type == MQOT_Q ? MQRC_Q_DELETED : MQRC_OBJECT_CHANGED, "the object has been deleted");
    return std::move(*object);
}

}  // namespace

Warning inquire(Session& session, MQHOBJ number, const AttributeArrays& arrays) {
    const Handle& handle = session.handle(number);
    if (!handle.has(MQOO_INQUIRE)) refuse(MQRC_NOT_OPEN_FOR_INQUIRE);
    Snapshot tx = Connection{session.manager}.read();
    const std::optional<Object> advertised = advertised_queue(tx, handle);
    const Object object = advertised ? *advertised : object_of(tx, handle);
    std::vector<MQLONG> integers;
    std::string characters;
    Warning warning = MQRC_NONE;
    for (const MQLONG selector : selectors_in(arrays)) {
        const auto length = pcf::selector_length(class_of(object.type), selector);
        if (!length) refuse(MQRC_SELECTOR_ERROR, fmt::format("the object has no attribute {}", selector));
        auto value =
            advertised ? inquire_advertised(tx, object, selector) : pcf::inquire(tx, object, selector);
        if (!value) {
            warning = MQRC_SELECTOR_NOT_FOR_TYPE;
            value = *length == 0 ? pcf::Parameter::of(selector, MQIAV_NOT_APPLICABLE)
                                 : pcf::Parameter::of(selector, std::string(*length, '*'));
        }
        if (selector == MQIA_CURRENT_Q_DEPTH && object.type == ObjectType::local_queue && !advertised)
            value->numbers.at(0) = static_cast<MQLONG>(
                std::max<std::int64_t>(value->numbers.at(0) + session.unit.gain_of(object.name), 0));
        integers.insert(integers.end(), value->numbers.begin(), value->numbers.end());
        for (const std::string& text : value->strings) characters += text;
    }
    std::copy_n(integers.begin(), std::min<std::ptrdiff_t>(std::ssize(integers), arrays.integer_count),
                arrays.integers);
    std::copy_n(characters.begin(), std::min<std::ptrdiff_t>(std::ssize(characters), arrays.character_count),
                arrays.characters);
    if (warning != MQRC_NONE) return warning;
    if (std::ssize(integers) > arrays.integer_count) return MQRC_INT_ATTR_COUNT_TOO_SMALL;
    return std::ssize(characters) > arrays.character_count ? MQRC_CHAR_ATTRS_TOO_SHORT : MQRC_NONE;
}

Warning set_attributes(Session& session, MQHOBJ number, const AttributeArrays& arrays) {
    const Handle& handle = session.handle(number);
    if (!handle.has(MQOO_SET)) refuse(MQRC_NOT_OPEN_FOR_SET);
    std::vector<pcf::Parameter> values;
    MQLONG integers = 0, characters = 0;
    for (const MQLONG selector : selectors_in(arrays)) {
        const auto length = pcf::selector_length(ObjectClass::queue, selector);
        if (!length) refuse(MQRC_SELECTOR_ERROR, fmt::format("a queue has no attribute {}", selector));
        if (*length == 0) {
            if (integers == arrays.integer_count) refuse(MQRC_INT_ATTR_COUNT_ERROR);
            values.push_back(pcf::Parameter::of(selector, arrays.integers[integers++]));
        } else {
            if (std::cmp_less(arrays.character_count - characters, *length))
                refuse(MQRC_CHAR_ATTR_LENGTH_ERROR);
            values.push_back(pcf::Parameter::of(selector, text_of(arrays.characters + characters, *length)));
            characters += static_cast<MQLONG>(*length);
        }
    }
    pcf::set_attributes(session.manager, handle.address.queue, values);
    return MQRC_NONE;
}

}  // namespace qm::mqi

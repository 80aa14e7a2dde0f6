#include "libqm/mqsc/result.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/objects/stamps.h"

namespace qm::mqsc {

Field Field::of(const Attribute& attribute, std::string value) {
    if (attribute.is_list()) {
        std::ranges::replace(value, attribute.separator(), '\n');
        return {attribute.name, std::move(value), Form::list};
    }
    switch (attribute.kind) {
        case Attribute::Kind::number: return {attribute.name, std::move(value), Form::number};
        case Attribute::Kind::flag: return {attribute.name, std::move(value), Form::flag};
        default: return {attribute.name, std::move(value), Form::text};
    }
}

Row& Row::text(std::string_view name, std::string_view value) {
    fields.push_back({name, std::string{value}});
    return *this;
}

Row& Row::flag(std::string_view name, bool value) {
    fields.push_back({name, value ? "YES" : "NO", Field::Form::flag});
    return *this;
}

Row& Row::stamp(std::string_view date_name, std::string_view time_name, Time time) {
    return text(date_name, mqsc_date(time)).text(time_name, mqsc_time(time));
}

const Field* Row::find(std::string_view name) const {
    const auto found = std::ranges::find(fields, name, &Field::name);
    return found == fields.end() ? nullptr : &*found;
}

Reply::Reply(Amq message, std::string_view name, Row details)
    : id(message.id), text(fmt::format(fmt::runtime(message.text), name)), row(std::move(details)) {}

}  // namespace qm::mqsc

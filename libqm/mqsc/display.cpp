#include "libqm/mqsc/display.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/manager/transaction.h"
#include "libqm/objects/catalog.h"
#include "libqm/objects/stamps.h"
#include "libqm/queues/queue.h"

namespace qm::mqsc {
namespace {

constexpr std::string_view where_tests = "EQ NE LT LE GT GE LK NL CT EX CTG EXG";

bool order_passes(std::string_view test, std::strong_ordering order) {
    if (test == "LT") return std::is_lt(order);
    if (test == "LE") return std::is_lteq(order);
    if (test == "GT") return std::is_gt(order);
    return std::is_gteq(order);
}

/// Why a filter on the attribute can never make sense, or nothing.
std::string filter_fault(const Attribute& attribute, std::string_view test, std::string_view value) {
    using Kind = Attribute::Kind;
    const bool equality = test == "EQ" || test == "NE";
    if (attribute.is_list()) return {};
    if (attribute.kind == Kind::number) {
        const bool fits = parse_integer(value) ? has_word("EQ NE LT LE GT GE", test)
                                               : equality && has_word(attribute.words, value);
        return fits ? ""
                    : fmt::format("{} is a number: compare it with one, by EQ, NE, LT, LE, GT or GE",
                                  attribute.name);
    }
    if ((attribute.kind == Kind::choice || attribute.kind == Kind::flag) &&
        !(equality && has_word(attribute.words, value)))
        return fmt::format("{} is compared by EQ or NE with {}", attribute.name, allowed_values(attribute));
    return {};
}

}  // namespace

std::vector<Object> objects_matching(Transaction& tx, ObjectClass object_class, const Pattern& pattern) {
    if (pattern.is_generic()) return list_objects(tx, object_class, pattern.prefix());
    auto object = find_object(tx, object_class, pattern.text());
    return object ? std::vector{std::move(*object)} : std::vector<Object>{};
}

Display::Display(Arguments& arguments, Pattern pattern, const Columns& columns)
    : pattern_(std::move(pattern)),
      heading_(columns.heading),
      none_(columns.none),
      wanted_(words_of(columns.always)) {
    for (const auto selector : words_of(columns.selectors)) {
        const auto value = arguments.text(selector);
        if (!value || (selector.ends_with("TYPE") && value == "ALL")) continue;
        conditions_.push_back({std::string{selector}, "LK", *value});
        wanted_.push_back(selector);
    }
    std::vector<std::string_view> known;
    for (const auto list : {columns.always, columns.usual, columns.others})
        std::ranges::copy(words_of(list), std::back_inserter(known));
    for (const Attribute* attribute : columns.attributes)
        if (known.empty() || known.back() != attribute->name) known.push_back(attribute->name);

    const std::size_t unasked = wanted_.size();
    std::ranges::copy_if(known, std::back_inserter(wanted_), [&](auto name) { return arguments.flag(name); });
    for (const auto& [word, fields] : columns.groups)
        if (arguments.flag(word)) std::ranges::copy(words_of(fields), std::back_inserter(wanted_));
    const bool none_asked = wanted_.size() == unasked;
    if (none_asked) std::ranges::copy(words_of(columns.usual), std::back_inserter(wanted_));
    all_ = arguments.flag("ALL") || (none_asked && columns.all_for_one && !pattern_.is_generic());
    take_where(arguments, known, columns);
}

void Display::take_where(Arguments& arguments, const std::vector<std::string_view>& known,
                         const Columns& columns) {
    const auto where = arguments.list("WHERE");
    if (!where) return;
    const auto reject = [&](std::string why, std::string suggestion = {}) {
        arguments.reject("WHERE", std::move(why), amq::filter_error, std::move(suggestion));
    };
    if (where->size() != 3)
        return reject("WHERE takes an attribute, an operator and a value: WHERE(CURDEPTH GT 0)");
    Condition condition{(*where)[0], (*where)[1], (*where)[2]};
    condition.value.erase(condition.value.find_last_not_of(' ') + 1);

    const auto field = std::ranges::find(known, condition.field);
    if (field == known.end())
        return reject(
            fmt::format("{} is not an attribute here", printable(condition.field)),
            nearest(condition.field, std::vector<std::string>{known.begin(), known.end()}).value_or(""));
    if (!has_word(where_tests, condition.test))
        return reject(
            fmt::format("{} is not one of the operators {}", printable(condition.test), where_tests));
    std::string fault;
    for (const Attribute* attribute : columns.attributes) {
        if (attribute->name != condition.field) continue;
        fault = filter_fault(*attribute, condition.test, condition.value);
        if (fault.empty()) break;
    }
    if (!fault.empty()) return reject(std::move(fault));
    wanted_.push_back(*field);
    conditions_.push_back(std::move(condition));
}

bool Display::Condition::holds(const Row& row) const {
    const Field* found = row.find(field);
    if (found == nullptr) return false;
    if (has_word("CT EX CTG EXG", test)) {
        const bool contains = std::ranges::any_of(split(found->value, '\n'), [&](const std::string& item) {
            return test.ends_with('G') ? Pattern{value}.matches(item) : item == value;
        });
        return contains == test.starts_with("CT");
    }
    if (test == "LK" || test == "NL") return Pattern{value}.matches(found->value) == (test == "LK");
    const bool equality = test == "EQ" || test == "NE";
    std::strong_ordering order = found->value <=> value;
    if (found->form == Field::Form::number) {
        const auto left = parse_integer(found->value);
        const auto right = parse_integer(value);
        if (left && right) {
            order = *left <=> *right;
        } else if (!equality) {
            return false;
        }
    }
    return equality ? std::is_eq(order) == (test == "EQ") : order_passes(test, order);
}

bool Display::wants(std::string_view field) const {
    return all_ || std::ranges::find(wanted_, field) != wanted_.end();
}

void Display::show(Context& context, std::vector<Row> rows) const {
    std::erase_if(rows, [&](const Row& row) {
        return !std::ranges::all_of(conditions_,
                                    [&](const Condition& condition) { return condition.holds(row); });
    });
    if (rows.empty()) throw Refusal(none_, pattern_.text());
    for (Row& row : rows) {
        std::erase_if(row.fields, [&](const Field& field) { return !wants(field.name); });
        context.reply(heading_, std::move(row));
    }
}

std::string current_value(Transaction& tx, const Object& object, const Attribute& attribute,
                          const OpenHandles* handles) {
    const std::string_view name = attribute.name;
    if (attribute.is_read_only) {
        if (name == "ALTDATE") return mqsc_date(object.altered);
        if (name == "ALTTIME") return mqsc_time(object.altered);
        if (name == "CRDATE") return mqsc_date(object.created);
        if (name == "CRTIME") return mqsc_time(object.created);
        if (name == "CURDEPTH") return std::to_string(queue_depth(tx, object.name));
        if (name == "IPPROCS") return std::to_string(handles->inputs(object.name));
        if (name == "OPPROCS") return std::to_string(handles->outputs(object.name));
        if (name == "NAMCOUNT") return std::to_string(object.items("NAMES").size());
    }
    return std::string{object.text(name)};
}

void add_attributes(Row& row, Transaction& tx, const Object& object, const Display& display,
                    const OpenHandles* handles) {
    for (const Attribute& attribute : attributes_of(class_of(object.type)))
        if (attribute.belongs_to(object.type) && display.wants(attribute.name))
            row.fields.push_back(Field::of(attribute, current_value(tx, object, attribute, handles)));
}

}  // namespace qm::mqsc

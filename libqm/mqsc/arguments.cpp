#include "libqm/mqsc/arguments.h"

#include <fmt/format.h>

#include <algorithm>

#include "libqm/base/text.h"
#include "libqm/objects/table/rows.h"
#include "libqm/objects/types.h"

namespace qm::mqsc {
namespace {

constexpr std::size_t first_argument = 2;

Amq message_for(BadValue::Fault fault) {
    switch (fault) {
        case BadValue::Fault::length: return amq::length_error;
        case BadValue::Fault::range: return amq::value_error;
        case BadValue::Fault::name: return amq::name_error;
        case BadValue::Fault::form: break;
    }
    return amq::syntax_error;
}

}  // namespace

Arguments::Arguments(Tokens tokens, std::size_t length)
    : parameters_(std::move(tokens.parameters)),
      taken_(parameters_.size()),
      length_(length),
      mistake_(std::move(tokens.mistake)) {}

std::string Arguments::name() {
    auto given = optional_name();
    if (!given) reject(parameters_[1], fmt::format("{0} needs one name in parentheses: {0}(name)", object()));
    return given.value_or("");
}

std::string Arguments::name(ObjectClass object_class) {
    std::string given = name();
    try {
        check_object_name(object_class, given);
    } catch (const Error& error) {
        reject(parameters_[1], fmt::format("{}. {}", error.what(), error.cure()), amq::name_error);
    }
    return given;
}

std::optional<std::string> Arguments::optional_name() {
    takes_name_ = true;
    const Parameter& parameter = parameters_[1];
    if (!parameter.has_parentheses) return std::nullopt;
    if (parameter.values.size() != 1) {
        reject(parameter, fmt::format("{} takes one name", object()));
        return std::nullopt;
    }
    const std::string& given = parameter.values.front();
    return given.substr(0, given.find_last_not_of(' ') + 1);
}

bool Arguments::flag(std::string_view keyword) {
    offers_.push_back({{.name = keyword}, Offer::Form::bare});
    return take(keyword, false) != nullptr;
}

std::optional<bool> Arguments::toggle(std::string_view keyword) {
    offers_.push_back({{.name = keyword}, Offer::Form::with_or_without_no});
    const Parameter* on = take(keyword, false);
    const Parameter* off = take("NO" + std::string{keyword}, false);
    if (on != nullptr && off != nullptr)
        reject(*std::max(on, off), fmt::format("{0} and NO{0} contradict each other", keyword));
    if (on == nullptr && off == nullptr) return std::nullopt;
    return on != nullptr;
}

std::optional<std::string> Arguments::value(const Attribute& attribute) {
    std::optional<std::string> result;
    if (attribute.kind == Attribute::Kind::flag) {
        if (const auto on = toggle(attribute.name)) result = *on ? "YES" : "NO";
    } else {
        offers_.push_back({attribute, Offer::Form::valued});
        if (const Parameter* parameter = take(attribute.name, true)) result = convert(*parameter, attribute);
    }
    if (result && attribute.is_inert && *result != attribute.initial && !wholly_inert_)
        inert_.emplace_back(attribute.name);
    return result;
}

std::optional<std::string> Arguments::text(std::string_view keyword) {
    return value(table::text(keyword, longest_topic_string));
}

std::optional<std::string> Arguments::choice(std::string_view keyword, std::string_view words) {
    return value(table::choice(keyword, words));
}

std::optional<std::vector<std::string>> Arguments::list(std::string_view keyword) {
    offers_.push_back({table::text(keyword, 0).list(1), Offer::Form::valued});
    const Parameter* parameter = take(keyword, true);
    if (parameter == nullptr) return std::nullopt;
    if (parameter->values.empty()) reject(*parameter, fmt::format("{} cannot be empty", keyword));
    return parameter->values;
}

void Arguments::ignore(std::string_view keywords) {
    for (std::size_t index = first_argument; index < parameters_.size(); ++index) {
        if (taken_[index] || !has_word(keywords, parameters_[index].keyword)) continue;
        taken_[index] = true;
        if (!wholly_inert_) inert_.push_back(parameters_[index].keyword);
    }
}

void Arguments::reject(std::string_view keyword, std::string why, Amq message, std::string suggestion) {
    const Parameter* parameter = find(keyword);
    reject(parameter != nullptr ? *parameter : Parameter{.begin = length_, .end = length_}, std::move(why),
           message, std::move(suggestion));
}

void Arguments::require(std::string_view keyword) {
    if (find(keyword) == nullptr)
        reject(keyword, fmt::format("this {} {} needs {}", verb(), object(), keyword));
}

void Arguments::abandon_for_lack_of(std::string_view keyword) {
    reject(keyword, fmt::format("{} {} needs {}(...)", verb(), object(), keyword));
    taken_.assign(taken_.size(), true);
}

void Arguments::mark_inert(std::string what) {
    inert_ = {std::move(what)};
    wholly_inert_ = true;
}

std::optional<Mistake> Arguments::finish() {
    if (parameters_[0].has_parentheses) reject(parameters_[0], fmt::format("{} takes no value", verb()));
    if (parameters_[1].has_parentheses && !takes_name_)
        reject(parameters_[1], fmt::format("{} {} takes no name", verb(), object()));
    const auto leftover = std::find(taken_.begin() + first_argument, taken_.end(), false);
    if (leftover != taken_.end())
        reject_leftover(parameters_[static_cast<std::size_t>(leftover - taken_.begin())]);
    return mistake_;
}

const Parameter* Arguments::find(std::string_view keyword) const {
    const auto found = std::ranges::find(parameters_.begin() + first_argument, parameters_.end(), keyword,
                                         &Parameter::keyword);
    return found == parameters_.end() ? nullptr : &*found;
}

const Parameter* Arguments::take(std::string_view keyword, bool with_parentheses) {
    const Parameter* parameter = find(keyword);
    if (parameter == nullptr || parameter->has_parentheses != with_parentheses) return nullptr;
    taken_[static_cast<std::size_t>(parameter - parameters_.data())] = true;
    return parameter;
}

std::optional<std::string> Arguments::convert(const Parameter& parameter, const Attribute& attribute) {
    const auto& values = parameter.values;
    if (values.empty() && !(attribute.is_list() && attribute.kind == Attribute::Kind::name)) {
        reject(parameter, fmt::format("{0}() is empty: a blank value is written {0}(' ')", attribute.name));
    } else if (values.size() > 1 && !attribute.is_list()) {
        reject(parameter,
               fmt::format("{} takes one value: put text that holds blanks or commas between ' quotes",
                           attribute.name));
    } else {
        try {
            return canonical_value(attribute,
                                   fmt::to_string(fmt::join(values, std::string(1, attribute.separator()))));
        } catch (const BadValue& bad) {
            reject(parameter, bad.what(), message_for(bad.fault()),
                   nearest(values.back(), split(attribute.words, ' ')).value_or(""));
        }
    }
    return std::nullopt;
}

void Arguments::record(Mistake mistake) {
    if (!mistake_ || mistake.begin < mistake_->begin) mistake_ = std::move(mistake);
}

void Arguments::reject(const Parameter& parameter, std::string why, Amq message, std::string suggestion) {
    record({std::move(why), parameter.begin, parameter.end, message, std::move(suggestion)});
}

void Arguments::reject_leftover(const Parameter& parameter) {
    const std::string& keyword = parameter.keyword;
    std::vector<std::string> known;
    for (const Offer& offer : offers_) {
        known.emplace_back(offer.attribute.name);
        if (offer.form == Offer::Form::with_or_without_no) known.push_back("NO" + known.back());
    }
    if (find(keyword) != &parameter) {
        reject(parameter, fmt::format("{} is given twice", keyword));
    } else if (std::ranges::count(known, keyword) == 0) {
        reject(parameter, fmt::format("{} is not a parameter of this {} {}", keyword, verb(), object()),
               amq::syntax_error, nearest(keyword, known).value_or(""));
    } else if (parameter.has_parentheses) {
        reject(parameter, fmt::format("{} takes no value here", keyword));
    } else {
        reject(parameter, fmt::format("{} needs a value in parentheses", keyword));
    }
}

}  // namespace qm::mqsc

#include "libqm/selector/selector.h"

#include <algorithm>

#include "libqm/selector/evaluate.h"
#include "libqm/selector/parser.h"

namespace qm {
namespace {

bool names_message_id(const selector::Expression& expression) {
    return (expression.field != nullptr && expression.field->reads_id) ||
           std::ranges::any_of(expression.operands, names_message_id);
}

}  // namespace

Selector::Selector(std::string_view text, Typing typing)
    : expression_(std::make_shared<selector::Expression>(selector::parse(text))),
      typing_(typing),
      reads_id_(names_message_id(*expression_)) {}

bool Selector::matches(const Descriptor& descriptor, const MessageId& id, Time now) const {
    selector::Subject subject{descriptor, id, now};
    return selector::evaluate(*expression_, subject, typing_) == selector::Truth::yes;
}

void check_selector(std::string_view text) {
    selector::parse(text);
}

}  // namespace qm

#pragma once

#include "libqm/mqsc/arguments.h"
#include "libqm/mqsc/context.h"
#include "libqm/objects/handles.h"

// What every DISPLAY shares: generic names, the choice of attributes, ALL and WHERE. A handler makes a
// `Display` from its arguments, and its action gives that each full `Row`.

namespace qm::mqsc {

/// A name, or the start of names and then an asterisk.
class Pattern {
public:
    explicit Pattern(std::string text) : text_(std::move(text)) {}

    [[nodiscard]] const std::string& text() const { return text_; }
    [[nodiscard]] bool is_generic() const { return text_.ends_with('*'); }
    [[nodiscard]] std::string_view prefix() const {
        return std::string_view{text_}.substr(0, text_.size() - (is_generic() ? 1 : 0));
    }
    [[nodiscard]] bool matches(std::string_view name) const {
        return is_generic() ? name.starts_with(prefix()) : name == text_;
    }

private:
    std::string text_;
};

/// The objects of a class that a pattern matches, in name order.
std::vector<Object> objects_matching(Transaction& tx, ObjectClass object_class, const Pattern& pattern);

struct FieldGroup {
    std::string_view word;
    std::string_view fields;
};

/// The fields of one kind of DISPLAY. Each list is a literal, of names separated by blanks.
struct Columns {
    Amq heading;
    /// The failure when nothing is shown.
    Amq none = amq::not_found;
    /// Shown whatever is asked for.
    std::string_view always;
    /// Shown as well if no field is asked for.
    std::string_view usual;
    /// Shown on request.
    std::string_view others;
    /// More that are shown on request, and whose values WHERE can check.
    std::vector<const Attribute*> attributes;
    /// Those that, given with a value as in CLUSTER(A*), choose the rows.
    std::string_view selectors;
    /// Words that stand for several fields, such as MONITOR.
    std::vector<FieldGroup> groups;
    /// Whether a name that is not generic, with no field asked for, means ALL.
    bool all_for_one = true;
};

class Display {
public:
    /// Takes the fields asked for, ALL, WHERE and the selectors. The caller has taken the name.
    Display(Arguments& arguments, Pattern pattern, const Columns& columns);

    [[nodiscard]] const Pattern& pattern() const { return pattern_; }
    /// Whether a row needs the field: for those that are costly to find.
    [[nodiscard]] bool wants(std::string_view field) const;
    /// Replies with the rows that pass the filters, cut to the fields wanted. The caller has matched their
    /// names with `pattern`. Throws Refusal if none passes.
    void show(Context& context, std::vector<Row> rows) const;
    /// Adds to the fields wanted.
    void want(std::string_view field) { wanted_.push_back(field); }

private:
    struct Condition {
        std::string field;
        std::string test;
        std::string value;

        [[nodiscard]] bool holds(const Row& row) const;
    };

    void take_where(Arguments& arguments, const std::vector<std::string_view>& known, const Columns& columns);

    Pattern pattern_;
    Amq heading_;
    Amq none_;
    bool all_ = false;
    std::vector<std::string_view> wanted_;
    std::vector<Condition> conditions_;
};

/// As `Object::text`, and also for what is worked out when asked, such as CURDEPTH. IPPROCS and OPPROCS need
/// `handles`.
std::string current_value(Transaction& tx, const Object& object, const Attribute& attribute,
                          const OpenHandles* handles);

/// Adds a definition's attributes to the row, as far as `display` wants them.
/// A local queue needs `handles`.
void add_attributes(Row& row, Transaction& tx, const Object& object, const Display& display,
                    const OpenHandles* handles = nullptr);

}  // namespace qm::mqsc

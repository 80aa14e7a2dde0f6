#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string_view>

#include "storage/model/time.h"

namespace qm::cli {

/// Writes JSON objects, one to a line. Add members, `print`, and use it again for the next object:
///
///     json.text("queue", name).number("depth", depth).print();
///
/// Inside an array, keys are ignored.
class JsonLine {
public:
    JsonLine();
    ~JsonLine();

    /// Bytes that are not UTF-8 become U+FFFD.
    JsonLine& text(std::string_view key, std::string_view value);
    /// Loses nothing: a value that is not UTF-8 is written in base64, as KEY_base64.
    JsonLine& bytes(std::string_view key, std::string_view value);
    JsonLine& number(std::string_view key, std::integral auto value) {
        return integer(key, static_cast<std::int64_t>(value));
    }
    /// A number that is already in JSON's syntax.
    JsonLine& digits(std::string_view key, std::string_view number);
    JsonLine& boolean(std::string_view key, bool value);
    /// RFC 3339, or null if it is not set.
    JsonLine& time(std::string_view key, Time value);
    JsonLine& null(std::string_view key);

    JsonLine& begin_object(std::string_view key = {});
    JsonLine& end_object();
    JsonLine& begin_array(std::string_view key = {});
    JsonLine& end_array();

    /// The members added so far, as text for `splice`.
    [[nodiscard]] std::string_view members() const;
    /// Adds members that were written before. The object must already have one.
    JsonLine& splice(std::string_view members);

    /// Writes the object and a newline to standard output, and starts a new one.
    void print();
    /// Drops the object, and starts a new one.
    void clear();

private:
    JsonLine& integer(std::string_view key, std::int64_t value);

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace qm::cli

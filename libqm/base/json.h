#pragma once

#include <rapidjson/document.h>
#include <rapidjson/pointer.h>

#include <optional>
#include <string_view>

namespace qm {

/// Every parse of JSON has this flag. RapidJSON 1.1.0 reads outside a table when it converts a number such as
/// 0.00000000000001e-2147483639, so numbers are left as their digits.
inline constexpr unsigned json_numbers_as_text = rapidjson::kParseNumbersAsStringsFlag;

/// Null if the text is not JSON. Numbers become strings, and nesting takes no stack.
inline rapidjson::Document parse_json(std::string_view text) {
    rapidjson::Document json;
    json.Parse<json_numbers_as_text | rapidjson::kParseIterativeFlag>(text.data(), text.size());
    return json;
}

/// The string or number that a JSON pointer, such as "/error/code", leads to.
inline std::optional<std::string_view> json_text_at(const rapidjson::Value& json, const char* pointer) {
    const rapidjson::Value* value = rapidjson::Pointer{pointer}.Get(json);
    if (value == nullptr || !value->IsString()) return std::nullopt;
    return std::string_view{value->GetString(), value->GetStringLength()};
}

}  // namespace qm

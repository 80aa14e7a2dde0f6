#include "tools/common/json.h"

#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>
#include <utf8.h>

#include <cstring>
#include <iterator>
#include <string>

#include "libqm/base/text.h"
#include "tools/common/terminal.h"

namespace qm::cli {

struct JsonLine::State : rapidjson::Writer<rapidjson::StringBuffer> {
    rapidjson::StringBuffer buffer;
    // Neighbouring objects often share a time, and it is slow to format.
    Time last_time;
    std::string last_time_text;

    void valid_text(std::string_view text) {
        String(text.empty() ? "" : text.data(), static_cast<rapidjson::SizeType>(text.size()));
    }

    void any_text(std::string_view text) {
        if (is_utf8(text)) return valid_text(text);
        // The blank ends a sequence that was cut short, which utfcpp would otherwise refuse to repair.
        const std::string closed = std::string(text) + ' ';
        std::string repaired;
        utf8::replace_invalid(closed.begin(), closed.end(), std::back_inserter(repaired));
        repaired.pop_back();
        valid_text(repaired);
    }

    /// Writes the key, and returns the writer for its value.
    State& at(std::string_view key) {
        if (!level_stack_.Top<Level>()->inArray) any_text(key);
        return *this;
    }
};

JsonLine::JsonLine() : state_(std::make_unique<State>()) {
    clear();
}

JsonLine::~JsonLine() = default;

JsonLine& JsonLine::text(std::string_view key, std::string_view value) {
    state_->at(key).any_text(value);
    return *this;
}

JsonLine& JsonLine::bytes(std::string_view key, std::string_view value) {
    if (is_utf8(value)) {
        state_->at(key).valid_text(value);
    } else {
        state_->at(std::string(key) + "_base64").valid_text(to_base64(value));
    }
    return *this;
}

JsonLine& JsonLine::integer(std::string_view key, std::int64_t value) {
    state_->at(key).Int64(value);
    return *this;
}

JsonLine& JsonLine::digits(std::string_view key, std::string_view number) {
    state_->at(key).RawValue(number.data(), number.size(), rapidjson::kNumberType);
    return *this;
}

JsonLine& JsonLine::boolean(std::string_view key, bool value) {
    state_->at(key).Bool(value);
    return *this;
}

JsonLine& JsonLine::time(std::string_view key, Time value) {
    if (value == Time{}) return null(key);
    if (value != state_->last_time) state_->last_time_text = to_string(value);
    state_->last_time = value;
    state_->at(key).valid_text(state_->last_time_text);
    return *this;
}

JsonLine& JsonLine::null(std::string_view key) {
    state_->at(key).Null();
    return *this;
}

JsonLine& JsonLine::begin_object(std::string_view key) {
    state_->at(key).StartObject();
    return *this;
}

JsonLine& JsonLine::end_object() {
    state_->EndObject();
    return *this;
}

JsonLine& JsonLine::begin_array(std::string_view key) {
    state_->at(key).StartArray();
    return *this;
}

JsonLine& JsonLine::end_array() {
    state_->EndArray();
    return *this;
}

std::string_view JsonLine::members() const {
    return std::string_view{state_->buffer.GetString(), state_->buffer.GetSize()}.substr(1);
}

JsonLine& JsonLine::splice(std::string_view members) {
    if (members.empty()) return *this;
    state_->buffer.Put(',');
    std::memcpy(state_->buffer.Push(members.size()), members.data(), members.size());
    return *this;
}

void JsonLine::print() {
    state_->EndObject();
    state_->buffer.Put('\n');
    write_content({state_->buffer.GetString(), state_->buffer.GetSize()});
    clear();
}

void JsonLine::clear() {
    state_->buffer.Clear();
    state_->Reset(state_->buffer);
    state_->StartObject();
}

}  // namespace qm::cli

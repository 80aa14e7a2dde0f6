#include "tools/common/message_json_reader.h"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "libqm/base/error.h"
#include "libqm/base/json.h"
#include "libqm/base/property.h"
#include "libqm/base/text.h"
#include "libqm/queues/limits.h"
#include "tools/common/message_fields.h"

namespace qm::cli {
namespace {

constexpr std::size_t max_json_failures = 4096;
constexpr std::string_view base64_suffix = "_base64";

constexpr std::string_view id_start = R"({"id":")";
constexpr std::size_t id_end = id_start.size() + 2 * MessageId::size + 1;
constexpr std::string_view body_start = R"(,"body)";
constexpr std::size_t longest_repeated_members = 4096;

/// Members that commands print about a message, and that are not part of it.
bool is_derived_member(std::string_view key) {
    return key == "archived" || key == "pending_on" || key == "offset" || key == "state" ||
           key == "reason_name" || key == "feedback_name" || key == "report_options";
}

}  // namespace

/// Receives RapidJSON's events. Only a message's own objects may be opened, which bounds the nesting.
class MessageJsonReader::Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
public:
    Handler(const MessageId& id, Descriptor defaults) : default_id_(id), defaults_(std::move(defaults)) {}

    /// A printed line is its id, the members of its descriptor, and its body. Where the members are the same
    /// bytes as on the line before, which is usual, the id is moved up to the body and they are not parsed.
    Message read(std::span<char> line) {
        const std::string_view text{line.data(), line.size()};
        const bool printed = text.starts_with(id_start) && text.find('"', id_start.size()) == id_end - 1;
        const bool repeats =
            printed && !last_members_.empty() && text.substr(id_end).starts_with(last_members_);
        const std::size_t skipped = repeats ? last_members_.size() - body_start.size() : 0;
        if (repeats) {
            std::memmove(&line[skipped], line.data(), id_end);
        } else {
            descriptor_ = defaults_;
            last_members_ = printed ? text.substr(id_end, longest_repeated_members) : "";
        }
        parse(line.subspan(skipped), skipped);

        // The members may be skipped next time only if nothing before or after them set anything else.
        const bool in_order = id_key_ == &line[skipped] + 2 && body_key_ == key_.data();
        const auto size = static_cast<std::size_t>(body_key_ + std::strlen("body") - line.data()) - id_end;
        const bool known = in_order && size <= last_members_.size();
        last_members_.resize(known ? size : 0);
        if (!last_members_.ends_with(body_start)) last_members_.clear();
        return {id_, descriptor_, *body_};
    }

    bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        key_ = whole_characters({text, length});
        return true;
    }
    bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        return take(whole_characters({text, length}));
    }
    bool RawNumber(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        const std::string_view digits{text, length};
        return scope_ == Scope::properties ? take_property(digits, type_of_number(digits)) : take(digits);
    }
    bool Bool(bool value) {
        const std::string_view word = value ? "true" : "false";
        return scope_ == Scope::properties ? take_property(word, PropertyType::boolean) : take(word);
    }
    bool Null() {
        if (scope_ == Scope::properties) return take_property({}, PropertyType::null);
        return scope_ != Scope::outside || take({});
    }

    bool StartObject() {
        if (scope_ == Scope::outside) return enter(Scope::message);
        if (scope_ == Scope::failures && descriptor_.earlier_failures.size() < max_json_failures) {
            failure_ = &descriptor_.earlier_failures.emplace_back();
            return enter(Scope::failure);
        }
        if (scope_ == Scope::message) {
            if (key_ == "properties") return enter(Scope::properties);
            if (key_ == "property_types") return enter(Scope::property_types);
            if (key_ == "dead_letter" || key_ == "last_refusal") {
                failure_ =
                    &(key_ == "dead_letter" ? descriptor_.dead_letter : descriptor_.recovery.last_refusal)
                         .emplace();
                return enter(Scope::dead_letter);
            }
            if (key_ == "transmission") {
                descriptor_.transmission.emplace();
                return enter(Scope::transmission);
            }
        }
        refuse_structure("an object");
    }
    bool EndObject(rapidjson::SizeType /*count*/) {
        return enter(scope_ == Scope::failure ? Scope::failures : Scope::message);
    }
    bool StartArray() {
        if (scope_ != Scope::message || key_ != "earlier_failures") refuse_structure("an array");
        return enter(Scope::failures);
    }
    bool EndArray(rapidjson::SizeType /*count*/) { return enter(Scope::message); }

private:
    enum class Scope {
        outside,
        message,
        properties,
        property_types,
        dead_letter,
        transmission,
        failures,
        failure
    };

    static constexpr const char* objects_wanted =
        R"(Give an object for each message, such as {"body":"hello"}, or an array of them.)";

    void parse(std::span<char> line, std::size_t first_column) {
        if (!is_utf8({line.data(), line.size()}))
            throw Error(Exit::refused, "the JSON is not UTF-8",
                        "Give a body that is not text as \"body_base64\".");
        id_ = default_id_;
        id_key_ = nullptr;
        body_.reset();
        types_.clear();
        has_escapes_ = std::memchr(line.data(), '\\', line.size()) != nullptr;
        scope_ = Scope::outside;

        rapidjson::InsituStringStream stream{line.data()};
        constexpr unsigned flags = rapidjson::kParseInsituFlag | json_numbers_as_text;
        rapidjson::ParseResult result = parser_.Parse<flags>(stream, *this);
        if (result && stream.Tell() < line.size())
            result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
        if (!result)
            throw Error(Exit::refused,
                        fmt::format("malformed JSON at column {}: {}", first_column + result.Offset() + 1,
                                    rapidjson::GetParseError_En(result.Code())),
                        objects_wanted);
        if (!body_) throw Error(Exit::refused, R"(the object has no "body" or "body_base64")");
        for (const auto& [name, type] : types_) {
            key_ = name;
            const auto found = std::ranges::find(descriptor_.properties, name, &Property::name);
            if (found != descriptor_.properties.end()) give_type(*found, type);
        }
    }

    /// RapidJSON refuses the first half of a surrogate pair on its own, but not the second.
    [[nodiscard]] std::string_view whole_characters(std::string_view text) const {
        if (!has_escapes_ || is_utf8(text)) return text;
        throw Error(Exit::refused, R"(the JSON has a lone surrogate, from \udc00 to \udfff)",
                    R"(It is half of a character. Give a body that is not text as "body_base64".)");
    }

    bool enter(Scope scope) {
        scope_ = scope;
        return true;
    }

    /// A string, number or boolean, as text.
    bool take(std::string_view text) {
        if (scope_ == Scope::outside || scope_ == Scope::failures) refuse_structure("a plain value");
        if (scope_ == Scope::properties) return take_property(text, PropertyType::text);
        if (scope_ == Scope::property_types) return take_type(text);
        if (key_.ends_with(base64_suffix)) {
            auto bytes = from_base64(text);
            if (!bytes) refuse_value("base64", text);
            key_.remove_suffix(base64_suffix.size());
            text = (key_ == "body" ? decoded_body_ : decoded_field_) = std::move(*bytes);
        }
        if (scope_ == Scope::message && take_special(text)) return true;

        // Inlined, each comparison starts with a constant length, which rules out most keys.
        bool known = false;
        for_each_field([&](std::string_view key, auto&& member, bool /*shown*/)
                           __attribute__((always_inline)) {
                               if (known || key != key_) return;
                               known = true;
                               assign(member, text);
                           });
        if (!known && !is_derived_member(key_)) refuse_key();
        return true;
    }

    bool take_special(std::string_view text) {
        if (key_ == "body") {
            if (body_) throw Error(Exit::refused, "the object has two bodies");
            body_ = text;
            body_key_ = key_.data();
        } else if (key_ == "id") {
            assign(id_, text);
            id_key_ = key_.data();
        } else if (key_ == "reply_to" && text.find('@') != std::string_view::npos) {
            descriptor_.reply_to = parse_address(text);
        } else {
            return false;
        }
        return true;
    }

    bool take_property(std::string_view text, PropertyType type) {
        auto& properties = descriptor_.properties;
        auto found = std::ranges::find(properties, key_, &Property::name);
        if (found == properties.end()) {
            if (properties.size() == max_properties) refuse_count();
            found = properties.insert(found, {std::string(key_)});
        }
        found->value = text;
        found->type = PropertyType::text;
        if (type != PropertyType::text) give_type(*found, type);
        return true;
    }

    bool take_type(std::string_view word) {
        const auto type = parse_property_type(word);
        if (!type) refuse_value("one of " + property_type_words(), word);
        if (types_.size() == max_properties) refuse_count();
        types_.emplace_back(key_, *type);
        return true;
    }

    void give_type(Property& property, PropertyType type) const {
        if (!set_type(property, type))
            refuse_value(fmt::format("of type {}", to_string(type)), property.value);
    }

    void for_each_field(auto&& field) {
        if (scope_ == Scope::message) return descriptor_fields(descriptor_, field);
        if (scope_ == Scope::transmission) return transmission_fields(*descriptor_.transmission, field);
        dead_letter_fields(*failure_, field);
    }

    template <std::integral Number>
    void assign(Number& member, std::string_view text) {
        // Some writers of JSON give every number a point.
        const auto number = parse_integer(text.ends_with(".0") ? text.substr(0, text.size() - 2) : text);
        if (!number || !std::in_range<Number>(*number)) refuse_value("a whole number of 32 bits", text);
        member = static_cast<Number>(*number);
    }
    void assign(Time& member, std::string_view text) {
        if (text != last_time_text_) {
            last_time_ = text.empty() ? Time{} : parse_time(text);
            last_time_text_ = text;
        }
        member = last_time_;
    }
    void assign(MessageId& member, std::string_view text) {
        try {
            member = text.empty() ? MessageId{} : parse_id(text);
        } catch (const Error&) {
            refuse_value("up to 48 hex digits", text);
        }
    }
    void assign(InHex<std::string> member, std::string_view text) {
        auto bytes = from_hex(text);
        if (!bytes) refuse_value("hex", text);
        member.bytes = std::move(*bytes);
    }
    static void assign(std::string& member, std::string_view text) { member = text; }

    [[noreturn]] void refuse_value(std::string_view wanted, std::string_view text) const {
        throw Error(Exit::refused,
                    fmt::format("\"{}\" must be {}, not '{}'", key_, wanted, text.substr(0, 60)));
    }

    [[noreturn]] static void refuse_count() {
        throw Error(Exit::refused, fmt::format("the object has over {} properties", max_properties));
    }

    [[noreturn]] void refuse_structure(std::string_view what) const {
        if (scope_ == Scope::outside)
            throw Error(Exit::refused, fmt::format("the JSON is {}, not an object", what), objects_wanted);
        throw Error(Exit::refused, fmt::format("\"{}\" cannot hold {}", key_.substr(0, 60), what),
                    key_ == "body" ? "Make the body a string: jq -c '.body |= tojson'" : "");
    }

    [[noreturn]] void refuse_key() {
        if (key_ == "properties" || key_ == "property_types" || key_ == "dead_letter" ||
            key_ == "transmission" || key_ == "earlier_failures" || key_ == "last_refusal")
            refuse_structure("a plain value");
        std::vector<std::string> keys{"id", "body"};
        for_each_field([&](std::string_view key, auto&&, bool) { keys.emplace_back(key); });
        const auto guess = nearest(key_.substr(0, 60), keys);
        throw Error(
            Exit::refused, fmt::format("a message has no member \"{}\"", key_.substr(0, 60)),
            guess ? fmt::format("Did you mean \"{}\"?", *guess)
                  : "Put your own fields in \"properties\". To send each line as it is, leave out --json.");
    }

    const MessageId default_id_;
    const Descriptor defaults_;
    rapidjson::Reader parser_;
    Scope scope_ = Scope::outside;
    std::string_view key_;
    MessageId id_;
    Descriptor descriptor_;
    DeadLetter* failure_ = nullptr;  // the one in descriptor_ that is being read
    std::optional<std::string_view> body_;
    /// What "property_types" says, which may come before or after the values.
    std::vector<std::pair<std::string_view, PropertyType>> types_;
    bool has_escapes_ = false;
    /// Where in the line the last id and the body were named.
    const char *id_key_ = nullptr, *body_key_ = nullptr;
    /// The line before, from the end of its id to the end of `body_start`; `descriptor_` is what that said.
    std::string last_members_;
    std::string decoded_body_, decoded_field_;
    // Neighbouring lines often share a time, and it is slow to parse.
    std::string last_time_text_;
    Time last_time_;
};

MessageJsonReader::MessageJsonReader(const MessageId& id, Descriptor defaults)
    : handler_(std::make_unique<Handler>(id, std::move(defaults))) {}

MessageJsonReader::~MessageJsonReader() = default;

Message MessageJsonReader::read(std::span<char> line) {
    return handler_->read(line);
}

}  // namespace qm::cli

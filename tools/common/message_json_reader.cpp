#include "tools/common/message_json_reader.h"

#include <fmt/format.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>

#include <algorithm>
#include <utility>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "tools/common/message_fields.h"

namespace qm::cli {
namespace {

constexpr std::size_t most_json_properties = 4096;
constexpr std::size_t most_json_failures = 4096;
constexpr std::string_view base64_suffix = "_base64";

/// Members that commands print about a message, and that are not part of it.
bool is_derived_member(std::string_view key) {
    return key == "archived" || key == "pending_on" || key == "offset" || key == "state" ||
           key == "reason_name";
}

}  // namespace

/// Receives RapidJSON's events. Only a message's own objects may be opened, which bounds the nesting.
class MessageJsonReader::Handler : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Handler> {
public:
    Handler(const MessageId& id, Descriptor defaults) : default_id_(id), defaults_(std::move(defaults)) {}

    Message read(std::span<char> line) {
        if (!is_utf8({line.data(), line.size()}))
            throw Error(Exit::refused, "the JSON is not UTF-8",
                        "Give a body that is not text as \"body_base64\".");
        id_ = default_id_;
        descriptor_ = defaults_;
        body_.reset();
        scope_ = Scope::outside;

        rapidjson::InsituStringStream stream{line.data()};
        constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
        rapidjson::ParseResult result = parser_.Parse<flags>(stream, *this);
        if (result && stream.Tell() < line.size())
            result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
        if (!result)
            throw Error(Exit::refused,
                        fmt::format("malformed JSON at column {}: {}", result.Offset() + 1,
                                    rapidjson::GetParseError_En(result.Code())),
                        one_object_a_line);
        if (!body_) throw Error(Exit::refused, R"(the object has no "body" or "body_base64")");
        return {id_, descriptor_, *body_};
    }

    bool Key(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        key_ = {text, length};
        return true;
    }
    bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) { return take({text, length}); }
    bool Bool(bool value) { return take(value ? "true" : "false"); }
    bool Null() { return scope_ != Scope::outside || take({}); }

    bool StartObject() {
        if (scope_ == Scope::outside) return enter(Scope::message);
        if (scope_ == Scope::failures && descriptor_.earlier_failures.size() < most_json_failures) {
            failure_ = &descriptor_.earlier_failures.emplace_back();
            return enter(Scope::failure);
        }
        if (scope_ == Scope::message) {
            if (key_ == "properties") return enter(Scope::properties);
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
    enum class Scope { outside, message, properties, dead_letter, transmission, failures, failure };

    static constexpr const char* one_object_a_line =
        R"(Give one object on each line, such as {"body":"hello"}; jq -c writes them so.)";

    bool enter(Scope scope) {
        scope_ = scope;
        return true;
    }

    /// A string, number or boolean, as text.
    bool take(std::string_view text) {
        if (scope_ == Scope::outside || scope_ == Scope::failures) refuse_structure("a plain value");
        if (scope_ == Scope::properties) return take_property(text);
        if (key_.ends_with(base64_suffix)) {
            auto bytes = from_base64(text);
            if (!bytes) refuse_value("base64", text);
            key_.remove_suffix(base64_suffix.size());
            text = (key_ == "body" ? decoded_body_ : decoded_field_) = std::move(*bytes);
        }
        if (scope_ == Scope::message && take_special(text)) return true;

        bool known = false;
        for_each_field([&](std::string_view key, auto&& member, bool /*shown*/) {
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
        } else if (key_ == "id") {
            assign(id_, text);
        } else if (key_ == "reply_to" && text.find('@') != std::string_view::npos) {
            descriptor_.reply_to = parse_address(text);
        } else {
            return false;
        }
        return true;
    }

    bool take_property(std::string_view text) {
        auto& properties = descriptor_.properties;
        const auto found = std::ranges::find(properties, key_, &Property::name);
        if (found != properties.end()) {
            found->value = text;
        } else if (properties.size() < most_json_properties) {
            properties.push_back({std::string(key_), std::string(text)});
        } else {
            throw Error(Exit::refused,
                        fmt::format("the object has over {} properties", most_json_properties));
        }
        return true;
    }

    void for_each_field(auto&& field) {
        if (scope_ == Scope::message) return descriptor_fields(descriptor_, field);
        if (scope_ == Scope::transmission) return transmission_fields(*descriptor_.transmission, field);
        dead_letter_fields(*failure_, field);
    }

    template <std::integral Number>
    void assign(Number& member, std::string_view text) {
        const auto number = parse_integer(text);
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

    [[noreturn]] void refuse_structure(std::string_view what) const {
        if (scope_ == Scope::outside)
            throw Error(Exit::refused, fmt::format("the JSON is {}, not an object", what), one_object_a_line);
        throw Error(Exit::refused, fmt::format("\"{}\" cannot hold {}", key_.substr(0, 60), what),
                    key_ == "body" ? "Make the body a string: jq -c '.body |= tojson'" : "");
    }

    [[noreturn]] void refuse_key() {
        if (key_ == "properties" || key_ == "dead_letter" || key_ == "transmission" ||
            key_ == "earlier_failures" || key_ == "last_refusal")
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

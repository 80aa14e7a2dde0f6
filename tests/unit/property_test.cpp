// Seeded round trips of typed properties through each form in which they travel.

#include "libqm/base/property.h"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <random>

#include "libqm/base/error.h"
#include "libqm/base/text.h"
#include "libqm/formats/dump_extras.h"
#include "libqm/headers/rfh2.h"
#include "libqm/headers/rfh2_folders.h"
#include "storage/codec.h"
#include "tools/common/message_json.h"
#include "tools/common/message_json_reader.h"

using namespace qm;

namespace {

std::vector<Property> random_properties(unsigned seed) {
    std::mt19937_64 random{seed};
    const auto pick = [&](std::initializer_list<const char*> choices) {
        return choices.begin()[random() % choices.size()];
    };
    const auto value_for = [&](PropertyType type) -> std::string {
        const std::uint64_t bits = random() >> (random() % 2 == 0 ? 0 : random() % 64);
        if (is_float(type) && random() % 3 == 0)
            return pick({"2.0", "7", "-0.0", "1.10", "inf", "-inf", "nan"});
        switch (type) {
            case PropertyType::null: return "";
            case PropertyType::boolean: return pick({"true", "false"});
            case PropertyType::int8: return fmt::to_string(int{static_cast<std::int8_t>(bits)});
            case PropertyType::int16: return fmt::to_string(static_cast<std::int16_t>(bits));
            case PropertyType::int32: return fmt::to_string(static_cast<std::int32_t>(bits));
            case PropertyType::int64: return fmt::to_string(static_cast<std::int64_t>(bits));
            case PropertyType::float32:
                return fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
            case PropertyType::float64: return fmt::to_string(std::bit_cast<double>(bits));
            case PropertyType::bytes: return fmt::format("{:016X}", bits).substr(2 * (random() % 9));
            default: return pick({"", " 7 ", "7", "true", "null", "<a dt='i4'>&amp;\"\r\n", "é😀\\"});
        }
    };
    std::vector<Property> properties;
    for (auto left = random() % 12; left > 0; --left) {
        const auto type = static_cast<PropertyType>(random() % 10);
        Property property{
            fmt::format("{}{}", pick({"", "", "jms.", "app.", "app.a.", "app.a.b.", "usr.g.", "v.1"}),
                        pick({"a", "b", "ü", "c-d"})),
            value_for(type)};
        REQUIRE_MESSAGE(set_type(property, type), property.value);
        set_property(properties, std::move(property));
    }
    return properties;
}

std::vector<Property> by_name(std::vector<Property> properties) {
    std::ranges::sort(properties, {}, &Property::name);
    return properties;
}

std::vector<Property> properties_in_json(std::string members) {
    std::string line = "{" + std::move(members) + R"(,"body":""})";
    return cli::MessageJsonReader{{}, {}}.read(line).descriptor.properties;
}

/// A property as release 0.1.0 decodes it.
struct UntypedProperty {
    std::string name, value;

    static void fields(auto& field) {
        field(1, &UntypedProperty::name);
        field(2, &UntypedProperty::value);
    }
};

}  // namespace

TEST_CASE("properties keep their types in the store, in JSON, in a dump and in an MQRFH2") {
    for (unsigned seed = 0; seed < 1000; ++seed) {
        INFO("seed ", seed);
        const Descriptor descriptor{.properties = random_properties(seed)};
        const std::vector<Property>& properties = descriptor.properties;
        REQUIRE(std::ranges::all_of(properties, is_well_formed));
        REQUIRE(storage::decode<Descriptor>(storage::encode(descriptor)) == descriptor);

        cli::JsonLine json;
        cli::add_properties(json, properties);
        REQUIRE(properties_in_json(std::string{json.members()}) == properties);

        REQUIRE(by_name(ibm::read_rfh2(ibm::write_rfh2(properties, {})).value().properties) ==
                by_name(properties));
        if (std::string line = ibm::extras_line(descriptor); !properties.empty())
            REQUIRE(ibm::read_extras(line.erase(line.size() - 1)).properties == properties);
        for (const Property& property : properties)
            REQUIRE(storage::decode<UntypedProperty>(storage::encode(property)).value == property.value);
    }
}

TEST_CASE("a value is given the form of its type, or refused") {
    const auto form = [](PropertyType type, const char* value) {
        Property property{"p", value};
        return set_type(property, type) ? property.value : "refused";
    };
    using enum PropertyType;
    CHECK(form(int8, "-128") == "-128");
    CHECK(form(int8, "128") == "refused");
    CHECK(form(int32, "+007") == "7");
    CHECK(form(int64, "1.0") == "refused");
    CHECK(form(float64, "1.10") == "1.10");
    CHECK(form(float64, ".5") == "0.5");
    CHECK(form(float64, "-INF") == "-Infinity");
    CHECK(form(float32, "1e39") == "refused");
    CHECK(form(boolean, "1") == "true");
    CHECK(form(bytes, "2F1") == "refused");
}

TEST_CASE("JSON gives properties their types, and no half of a character") {
    using enum PropertyType;
    CHECK(properties_in_json(R"("property_types":{"s":"int16","gone":"bytes"},)"
                             R"("properties":{"i":1,"l":3000000000,"f":1.10,"s":2,"t":"3","n":null})") ==
          std::vector<Property>{{"i", "1", int32},
                                {"l", "3000000000", int64},
                                {"f", "1.10", float64},
                                {"s", "2", int16},
                                {"t", "3"},
                                {"n", "", null}});
    CHECK(properties_in_json(R"("properties":{"a":"\ud83d\ude00"})").at(0).value == "😀");
    for (const char* members :
         {R"("properties":{"a":"\ud83d"})", R"("properties":{"a":"\ude00"})", R"("properties":{"\udc00":1})",
          R"("user":"\udfff")", R"("properties":{"a":300},"property_types":{"a":"int8"})",
          R"("property_types":{"a":"huge"})"})
        CHECK_THROWS_AS(properties_in_json(members), Error);
}

TEST_CASE("a dotted name goes into its own folder, after JMS's") {
    const std::vector<Property> properties{{"app.order.id", "7", PropertyType::int32},
                                           {"urgent", "true", PropertyType::boolean},
                                           {"jms.Dst", "queue:///Q"},
                                           {"app.order.note", "", PropertyType::null},
                                           {"JMSType", "order"},
                                           {"not a name", "x"}};
    CHECK(
        ibm::write_folders(properties) ==
        std::vector<std::string>{"<mcd><Type>order</Type></mcd>", "<jms><Dst>queue:///Q</Dst></jms>",
                                 "<usr><urgent dt='boolean'>1</urgent></usr>",
                                 "<app><order><id dt='i4'>7</id><note xsi:nil='true'></note></order></app>"});
}

#include "libqm/formats/ibm_message.h"

#include <algorithm>

#include "libqm/base/stamp.h"
#include "libqm/headers/rfh2.h"

namespace qm::ibm {
namespace {

using Tenths = std::chrono::duration<std::int64_t, std::deci>;

constexpr std::int32_t persistence_as_queue = 2;
constexpr std::int32_t persistence_as_parent = -1;
static_assert(persistence_as_parent == Descriptor::queue_default);

namespace dlh {
constexpr std::size_t size = 172;
constexpr Field reason{8}, queue{12, 48}, manager{60, 48}, encoding{108}, put_appl_type{124},
    put_appl_name{128, 28}, put_date{156, 8};
}  // namespace dlh

namespace xqh {
constexpr std::size_t size = 428;
constexpr Field queue{8, 48}, manager{56, 48};
/// Where the message's own MQMD, of version 1, is embedded.
constexpr std::size_t descriptor = 104;
}  // namespace xqh

/// A date and the time that follows it: YYYYMMDDHHMMSSth, in UTC.
constexpr Field stamp_at(Field date) {
    return {date.offset, 16};
}

/// A structure in the chain. One that was loaded is changed only where it no longer says the right thing.
struct Layer {
    Structure structure;
    bool loaded = false;
    /// Where its encoding, CCSID and format are, which describe what follows it.
    std::size_t content_at = md::encoding.offset;
    /// How the layer before describes this one.
    Content described_as;

    void read(Field field, std::int32_t& value) const { value = structure.number(field); }
    void read(Field field, MessageId& value) const { value = structure.id(field); }
    void read(Field field, std::string& value) const { value = structure.text(field); }
    void read(Field field, Time& value) const { value = parse_stamp(structure.text(field)).value_or(Time{}); }

    void write(Field field, std::int32_t value) { structure.set_number(field, value); }
    void write(Field field, const MessageId& value) { structure.set_id(field, value); }
    void write(Field field, const std::string& value) {
        if (!loaded || structure.text(field) != value) structure.set_text(field, value);
    }
    void write(Field field, Time value) {
        // A put gives a time to a message that was loaded without one.
        if (!loaded || parse_stamp(structure.text(field))) write(field, format_stamp(value));
    }

    void content_fields(auto& content, auto&& field) const {
        field(Field{content_at}, content.charset.encoding);
        field(Field{content_at + 4}, content.charset.ccsid);
        field(Field{content_at + 8, 8}, content.format);
    }
    [[nodiscard]] auto reader(std::size_t base = 0) const {
        return [this, base](Field field, auto& value) { read(field.from(base), value); };
    }
    [[nodiscard]] auto writer(std::size_t base = 0) {
        return [this, base](Field field, const auto& value) { write(field.from(base), value); };
    }
    [[nodiscard]] Content content() const {
        Content found;
        content_fields(found, reader());
        return found;
    }
};

struct Chain {
    Layer outer;
    std::optional<Layer> transmission, dead_letter;
    bool dead_letter_first = false;
    /// The bytes of data that the headers took up.
    std::size_t header_bytes = 0;

    /// Outermost first; each may be empty.
    [[nodiscard]] std::array<std::optional<Layer>*, 2> headers() {
        if (dead_letter_first) return {&dead_letter, &transmission};
        return {&transmission, &dead_letter};
    }
};

void version_1_fields(auto& d, auto&& field) {
    field(md::report, d.report);
    field(md::message_type, d.message_type);
    field(md::feedback, d.feedback);
    field(md::priority, d.priority);
    field(md::persistence, d.persistence);
    field(md::correl_id, d.correl_id);
    field(md::backout_count, d.backout_count);
    field(md::reply_to_queue, d.reply_to.queue);
    field(md::reply_to_manager, d.reply_to.manager);
    field(md::user, d.user);
    field(md::appl_identity_data, d.appl_identity_data);
    field(md::put_appl_type, d.put_appl_type);
    field(md::put_appl_name, d.put_appl_name);
    field(stamp_at(md::put_date), d.put_time);
    field(md::appl_origin_data, d.appl_origin_data);
}

void version_2_fields(auto& d, auto&& field) {
    field(md::group_id, d.group_id);
    field(md::sequence_number, d.sequence_number);
    field(md::segment_offset, d.segment_offset);
    field(md::message_flags, d.message_flags);
    field(md::original_length, d.original_length);
}

void dlh_fields(auto& header, auto&& field) {
    field(dlh::reason, header.reason);
    field(dlh::queue, header.destination.queue);
    field(dlh::manager, header.destination.manager);
    field(dlh::put_appl_type, header.put_appl_type);
    field(dlh::put_appl_name, header.put_appl_name);
    field(stamp_at(dlh::put_date), header.time);
}

void xqh_fields(auto& header, auto&& field) {
    field(xqh::queue, header.destination.queue);
    field(xqh::manager, header.destination.manager);
}

Chain read_chain(const Structure& descriptor, std::string_view data) {
    Chain chain{.outer = {descriptor, true}};
    for (Content next = chain.outer.content();;) {
        const bool dead = next.format == "MQDEAD";
        std::optional<Layer>& layer = dead ? chain.dead_letter : chain.transmission;
        if (layer || (!dead && next.format != "MQXMIT")) return chain;
        auto header = Structure::recognise(data.substr(chain.header_bytes), dead ? "DLH" : "XQH", 1,
                                           dead ? dlh::size : xqh::size);
        if (!header) return chain;
        if (!dead) chain.dead_letter_first = chain.dead_letter.has_value();
        chain.header_bytes += header->bytes().size();
        layer = {std::move(*header), true,
                 dead ? dlh::encoding.offset : xqh::descriptor + md::encoding.offset, next};
        next = layer->content();
    }
}

Layer new_descriptor_layer() {
    Layer layer{md::initial()};
    layer.write(structure_version, 2);
    return layer;
}

Layer new_transmission_layer() {
    Layer layer{{"XQH", 1, xqh::size}, false, xqh::descriptor + md::encoding.offset, {"MQXMIT"}};
    layer.structure.set_bytes({xqh::descriptor, md::version_1_size}, md::initial().bytes());
    return layer;
}

/// The layers that the descriptor calls for: those that it was loaded with where they still apply.
Chain chain_for(const Descriptor& descriptor) {
    Chain chain{.outer = new_descriptor_layer()};
    const std::string_view form = descriptor.ibm_form;
    for (const std::int32_t version : {1, 2})
        if (const auto outer = Structure::recognise(form, "MD", version, md::size);
            outer && outer->is_native())
            chain = read_chain(*outer, form.substr(md::size));

    if (chain.transmission.has_value() != descriptor.transmission.has_value()) {
        chain.outer = new_descriptor_layer();
        chain.transmission = descriptor.transmission ? std::optional{new_transmission_layer()} : std::nullopt;
    }
    if (!descriptor.dead_letter) {
        chain.dead_letter.reset();
    } else if (!chain.dead_letter) {
        chain.dead_letter = {{"DLH", 1, dlh::size}, false, dlh::encoding.offset, {"MQDEAD"}};
    }
    return chain;
}

void write_version_1(Layer& layer, std::size_t base, const qm::Message& message) {
    // IBM has two values for a persistence that is left to the queue. The one that was loaded stays.
    const bool as_parent = layer.structure.number(md::persistence.from(base)) == persistence_as_parent;
    version_1_fields(message.descriptor, layer.writer(base));
    layer.write(md::message_id.from(base), message.id);
    layer.structure.set_bytes(md::accounting_token.from(base), message.descriptor.accounting_token);
    if (message.descriptor.persistence == Descriptor::queue_default && !as_parent)
        layer.write(md::persistence.from(base), persistence_as_queue);
}

void write_transmission(Chain& chain, const qm::Message& message, std::int32_t expiry) {
    Layer& header = *chain.transmission;
    const Structure before = header.structure;
    xqh_fields(*message.descriptor.transmission, header.writer());
    write_version_1(header, xqh::descriptor, message);
    if (header.loaded && header.structure == before) return;

    header.write(md::expiry.from(xqh::descriptor), expiry);
    write_version_1(chain.outer, 0, message);
    chain.outer.write(md::correl_id, message.id);
}

/// Whether a new layer with this id would have the same bytes in these fields, and in those of its content.
bool has_usual_fields(const Layer& layer, std::string_view id, const auto& fields) {
    bool usual = layer.structure.is_native() && layer.structure.bytes(structure_id) == id;
    const auto check = [&]<class Value>(Field field, const Value& value) {
        if constexpr (std::is_same_v<Value, Time>) usual = usual && value != Time{};
        if constexpr (std::is_same_v<Value, std::string>)
            usual = usual && layer.structure.bytes(field).find('\0') == std::string_view::npos;
    };
    const Content any;
    layer.content_fields(any, check);
    fields(check);
    return usual;
}

/// Whether the members read from the chain are sure to give its bytes back. It spares most messages the
/// trial.
bool is_usual(const Chain& chain, const Descriptor& members) {
    const Structure& outer = chain.outer.structure;
    const std::optional<Layer>& dead = chain.dead_letter;
    return !chain.transmission && outer.number(structure_version) == 2 &&
           outer.number(md::persistence) != persistence_as_parent &&
           (outer.number(md::expiry) == -1 || outer.number(md::expiry) > 0) &&
           has_usual_fields(chain.outer, "MD  ",
                            [&](const auto& field) { version_1_fields(members, field); }) &&
           (!dead || (dead->described_as.charset == Charset{} &&
                      has_usual_fields(*dead, "DLH ",
                                       [&](const auto& field) { dlh_fields(*members.dead_letter, field); })));
}

std::int32_t expiry_at(const Descriptor& descriptor, Time now) {
    if (descriptor.expires == Time{}) return -1;
    const std::int64_t left = std::chrono::ceil<Tenths>(descriptor.expires - now).count();
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(left, 1, INT32_MAX));
}

}  // namespace

Message to_ibm(const qm::Message& message, Time now, Properties properties) {
    const Descriptor& descriptor = message.descriptor;
    const std::int32_t expiry = expiry_at(descriptor, now);
    Chain chain = chain_for(descriptor);
    if (chain.transmission) {
        write_transmission(chain, message, expiry);
    } else {
        write_version_1(chain.outer, 0, message);
    }
    if (chain.dead_letter) dlh_fields(*descriptor.dead_letter, chain.dead_letter->writer());
    chain.outer.write(md::expiry, expiry);
    version_2_fields(descriptor, chain.outer.writer());
    constexpr Field version_2_part{md::version_1_size, md::size - md::version_1_size};
    if (chain.outer.structure.bytes(version_2_part) != md::initial().bytes(version_2_part))
        chain.outer.write(structure_version, 2);

    // From the body outwards, each layer describes the one within.
    std::string headers;
    Content content{descriptor.format, {descriptor.ccsid, descriptor.encoding}};
    if (properties == Properties::as_rfh2 && !descriptor.properties.empty()) {
        headers = write_rfh2(descriptor.properties, content);
        content = {std::string(rfh2_format)};
    }
    const auto [first, second] = chain.headers();
    for (std::optional<Layer>* header : {second, first}) {
        if (!*header) continue;
        Layer& layer = **header;
        layer.content_fields(content, layer.writer());
        headers.insert(0, layer.structure.bytes());
        content = layer.described_as;
    }
    chain.outer.content_fields(content, chain.outer.writer());
    return {std::move(chain.outer.structure), std::move(headers), message.body};
}

std::size_t data_size(const qm::Message& message) {
    const Descriptor& descriptor = message.descriptor;
    return (descriptor.transmission ? xqh::size : 0) + (descriptor.dead_letter ? dlh::size : 0) +
           (descriptor.properties.empty() ? 0 : write_rfh2(descriptor.properties, {}).size()) +
           message.body.size();
}

Decoded from_ibm(const Structure& descriptor, std::string_view data, Time now) {
    Chain chain = read_chain(descriptor, data);
    const Layer& own = chain.transmission ? *chain.transmission : chain.outer;
    const std::size_t base = chain.transmission ? xqh::descriptor : 0;

    Decoded decoded{.id = own.structure.id(md::message_id.from(base)),
                    .body = data.substr(chain.header_bytes)};
    Descriptor& result = decoded.descriptor;
    version_1_fields(result, own.reader(base));
    version_2_fields(result, chain.outer.reader());
    const std::string_view token = own.structure.bytes(md::accounting_token.from(base));
    result.accounting_token = token.substr(0, token.find_last_not_of('\0') + 1);
    if (result.persistence == persistence_as_queue) result.persistence = Descriptor::queue_default;
    if (const std::int32_t expiry = descriptor.number(md::expiry); expiry > 0)
        result.expires = now + Tenths{expiry};
    if (chain.transmission) xqh_fields(result.transmission.emplace(), chain.transmission->reader());
    if (chain.dead_letter) dlh_fields(result.dead_letter.emplace(), chain.dead_letter->reader());

    const Layer* innermost = &chain.outer;
    for (const std::optional<Layer>* header : chain.headers())
        if (*header) innermost = &**header;
    innermost->content().describe(result);

    if (is_usual(chain, result)) return decoded;
    const std::string_view headers = data.substr(0, chain.header_bytes);
    const auto comes_back = [&](const Message& again) {
        return again.descriptor == descriptor && again.headers == headers;
    };
    if (descriptor.number(structure_version) != 2 || !comes_back(to_ibm(decoded.view(), now)))
        result.ibm_form = descriptor.bytes() + std::string(headers);
    return decoded;
}

}  // namespace qm::ibm

#include "libqm/formats/converter.h"

#include <fmt/format.h>

#include <set>

#include "libqm/base/error.h"
#include "libqm/formats/rfh2.h"
#include "libqm/queues/limits.h"

namespace qm {
namespace {

constexpr auto rfh_error = static_cast<Reason>(2334);
constexpr std::size_t max_chained_headers = 16;

/// A CCSID below 1 defers to the queue manager or to the header before, and so to UTF-8 here.
bool is_text_to_convert(const Descriptor& descriptor, std::int32_t target_ccsid) {
    return descriptor.format == "MQSTR" &&
           (descriptor.ccsid > 0 ? descriptor.ccsid : utf8_ccsid) != target_ccsid;
}

}  // namespace

bool Converter::changes(const Descriptor& descriptor) {
    return descriptor.format == ibm::rfh2_format || is_text_to_convert(descriptor, utf8_ccsid);
}

Message Converter::transcoded(const Message& message) {
    descriptor_ = message.descriptor;
    return finish(message, message.body);
}

Message Converter::readable(const Message& message) {
    descriptor_ = message.descriptor;
    std::string_view body = message.body;
    lift_properties(body);
    return finish(message, body);
}

void Converter::lift_properties(std::string_view& body) {
    std::set<std::string> names;
    for (const Property& property : descriptor_.properties) names.insert(property.name);
    for (std::size_t headers = 0; descriptor_.format == ibm::rfh2_format; ++headers) {
        if (headers == max_chained_headers)
            throw Error(rfh_error,
                        fmt::format("the message has over {} MQRFH2 headers", max_chained_headers));
        auto header = ibm::read_rfh2(body);
        if (!header)
            throw Error(rfh_error,
                        fmt::format("the MQRFH2 header is malformed, or has over 4 MB or {} properties",
                                    max_properties));
        if (header->content.charset.ccsid <= 0) header->content.charset.ccsid = descriptor_.ccsid;
        header->content.describe(descriptor_);
        for (Property& property : header->properties)
            if (names.insert(property.name).second) descriptor_.properties.push_back(std::move(property));
        body.remove_prefix(header->size);
    }
}

Message Converter::finish(const Message& original, std::string_view body) {
    if (!is_text_to_convert(descriptor_, target_.ccsid))
        return {original.id, descriptor_, body, original.offset};
    const Charset source{descriptor_.ccsid > 0 ? descriptor_.ccsid : utf8_ccsid, descriptor_.encoding & 0xF};
    body_ = transcoders_.try_emplace(source, source, target_).first->second(body);
    descriptor_.ccsid = target_.ccsid;
    descriptor_.encoding = target_.encoding;
    return {original.id, descriptor_, body_, original.offset};
}

}  // namespace qm

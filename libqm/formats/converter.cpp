#include "libqm/formats/converter.h"

#include "libqm/headers/rfh2.h"

namespace qm {
namespace {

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
    ibm::lift_properties(descriptor_, body);
    return finish(message, body);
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

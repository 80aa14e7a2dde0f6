#pragma once

#include <map>

#include "libqm/headers/charset.h"
#include "libqm/queues/message.h"

namespace qm {

/// Makes converted copies of messages. Each result is valid until the next call, and while its original is.
/// Each call throws Error for a message that cannot be converted.
class Converter {
public:
    explicit Converter(Charset target = {}) : target_(target) {}

    /// Whether `readable` would change a message with this descriptor.
    static bool changes(const Descriptor& descriptor);

    /// With the body in the target character set, if its format says that it is text.
    Message transcoded(const Message& message);
    /// As `transcoded`, once any MQRFH2 headers have been taken off the body and made properties.
    Message readable(const Message& message);

private:
    Message finish(const Message& original, std::string_view body);

    Charset target_;
    std::map<Charset, Transcoder> transcoders_;
    Descriptor descriptor_;
    std::string body_;
};

}  // namespace qm
